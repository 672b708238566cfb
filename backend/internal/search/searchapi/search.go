package searchapi

// FileMatch is a file that fits what was typed in quick open.
type FileMatch struct {
	Path string `json:"path"`
	// Marks are the matched characters of Path, counted in code points.
	Marks  []int `json:"marks,omitempty"`
	Recent bool  `json:"recent,omitempty"`
}

// TextQuery is a search of the workspace's text.
type TextQuery struct {
	Text      string `json:"text"`
	MatchCase bool   `json:"match_case"`
	WholeWord bool   `json:"whole_word"`
	Regex     bool   `json:"regex"`
	// Include and Exclude are globs, with commas between them.
	Include     string `json:"include"`
	Exclude     string `json:"exclude"`
	Replacement string `json:"replacement"`
}

// TextResults is what a TextQuery found.
type TextResults struct {
	Files []FoundFile `json:"files,omitempty"`
	// Cut is set when there are more matches than these.
	Cut bool `json:"cut,omitempty"`
	// Skipped names each file that could not be searched, with the reason.
	Skipped []string `json:"skipped,omitempty"`
}

// FoundFile is a file's matches. Hash stands for the content in which they were found.
type FoundFile struct {
	Path    string      `json:"path"`
	Hash    string      `json:"hash"`
	Matches []TextMatch `json:"matches,omitempty"`
}

// TextMatch is one match. Columns count UTF-16 units from 1, on its first line. The texts are cut to fit a row.
type TextMatch struct {
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	EndColumn   int    `json:"end_column"`
	Before      string `json:"before"`
	Text        string `json:"text"`
	After       string `json:"after"`
	Replacement string `json:"replacement,omitempty"`
}

// ReplaceTarget chooses matches of a FoundFile by their places, from 0.
type ReplaceTarget struct {
	Path    string `json:"path"`
	Hash    string `json:"hash"`
	Matches []int  `json:"matches"`
}

// Replaced is the outcome of a replacement, or of undoing one.
type Replaced struct {
	Paths []string `json:"paths,omitempty"`
	// Refused names each file that was left as it is, with the reason.
	Refused []string `json:"refused,omitempty"`
}
