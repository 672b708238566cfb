// Package searchapi defines the request and response types of searches.
package searchapi

// IndexState is what the search index is doing.
type IndexState string

// The states of the search index.
const (
	IndexOff         IndexState = "off"     // by the settings, or because the folder is too broad
	IndexWaiting     IndexState = "waiting" // nothing has asked for it yet
	IndexDownloading IndexState = "downloading"
	IndexBuilding    IndexState = "building"
	IndexReady       IndexState = "ready"
)

// IndexStatus describes the search index.
type IndexStatus struct {
	State IndexState `json:"state"`
	// Done and Total count bytes of a download, or files of a build. Total is 0 until it is known.
	Done     int64 `json:"done"`
	Total    int64 `json:"total"`
	Files    int   `json:"files"`
	Passages int   `json:"passages"`
	Bytes    int64 `json:"bytes"`
	// Model is empty while search uses keywords only.
	Model string `json:"model,omitempty"`
	// Spare is set when Model is a fallback, because the default was unavailable.
	Spare bool `json:"spare,omitempty"`
	// Problem says why the index is off, incomplete or without its model.
	Problem string `json:"problem,omitempty"`
}

// Passage is a run of lines that a search found.
type Passage struct {
	Path      string  `json:"path"`
	StartLine int     `json:"start_line"`
	EndLine   int     `json:"end_line"`
	Score     float64 `json:"score"`
	Text      string  `json:"text"`
}

// Passages are the answer to a search, best first.
type Passages struct {
	Passages []Passage `json:"passages,omitempty"`
	// Note says what limits the answer, such as an incomplete index.
	Note string `json:"note,omitempty"`
}
