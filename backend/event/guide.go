package event

// GuideKind says when a Guide reaches the model.
type GuideKind string

// The kinds of guide.
const (
	AlwaysRule    GuideKind = "always"
	GlobRule      GuideKind = "globs"     // once a matching file is touched
	NestedRule    GuideKind = "nested"    // once a file below its folder is touched
	DescribedRule GuideKind = "described" // listed, for the model to read
	ManualRule    GuideKind = "manual"    // by @name
	SkillGuide    GuideKind = "skill"
	CommandGuide  GuideKind = "command"
	SubagentGuide GuideKind = "subagent"
	SettingsGuide GuideKind = "settings" // hooks and permission rules
	UnreadGuide   GuideKind = "unread"   // another tool's file that Bottega does not read
)

// Guide is a file that instructs the agent: a rule, a skill, a command or a kind of subagent.
type Guide struct {
	Kind GuideKind `json:"kind"`
	Name string    `json:"name"`
	// Path is relative to the workspace, or absolute for a guide from a folder above it or, if Personal, from the user's home.
	Path        string   `json:"path"`
	Personal    bool     `json:"personal,omitempty"`
	Description string   `json:"description,omitempty"`
	Globs       []string `json:"globs,omitempty"`
	// Folder, if set, is the folder of the workspace below which alone the guide applies.
	Folder string `json:"folder,omitempty"`
	// Unlisted is set on a skill that only the user may invoke.
	Unlisted bool `json:"unlisted,omitempty"`
	// Broken is set when Faults keep the guide from being used at all.
	Broken bool    `json:"broken,omitempty"`
	Faults []Fault `json:"faults,omitempty"`
	// Skipped are the parts that other tools act on, and Bottega does not.
	Skipped []Fault `json:"skipped,omitempty"`
}

// Fault is an error in a file. Line is 0 if it concerns the whole file.
type Fault struct {
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}
