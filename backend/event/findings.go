package event

// FindingsChanged says that a checkout's findings have changed.
const FindingsChanged Type = "findings_changed"

// BugSeverity is how much harm a bug would do.
type BugSeverity string

// The severities.
const (
	HighBug   BugSeverity = "high"
	MediumBug BugSeverity = "medium"
	LowBug    BugSeverity = "low"
)

// Finding is a likely bug that a model has reported.
type Finding struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Line counts from 1, and follows Code, which is that line's text, as the file changes.
	Line     int         `json:"line"`
	Code     string      `json:"code"`
	Severity BugSeverity `json:"severity"`
	Title    string      `json:"title"`
	Body     string      `json:"body"`
	// Outdated is set when the file no longer has that line.
	Outdated bool        `json:"outdated,omitempty"`
	Closed   FindingDone `json:"closed,omitempty"`
}

// FindingDone is what the user has done with a finding.
type FindingDone string

// The ways to close a finding.
const (
	FindingDismissed FindingDone = "dismissed"
	FindingSent      FindingDone = "sent" // to an agent, to be fixed
)
