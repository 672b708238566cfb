// Package editorapi defines the request and response types of the editor's services.
package editorapi

import (
	"bottega/backend/internal/review/reviewapi"
)

// Document is a file as the window shows it.
type Document struct {
	Path string                `json:"path"`
	Kind reviewapi.ContentKind `json:"kind"`
	Size int64                 `json:"size"`
	// Content is the decoded text with "\n" endings, or an image's data URL. For a large file it is
	// the start of the text, and for a binary one the start in hexadecimal.
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty"`
	// Ending is LF, CRLF or CR: that of the first line. Mixed is set when others differ.
	Ending string `json:"ending,omitempty"`
	Mixed  bool   `json:"mixed,omitempty"`
	// Version changes with the file's bytes. A missing file has none.
	Version string `json:"version,omitempty"`
	// Unchanged is set when the caller has this version, and then only ReadOnly and Size are given.
	Unchanged bool       `json:"unchanged,omitempty"`
	Missing   bool       `json:"missing,omitempty"`
	ReadOnly  bool       `json:"read_only,omitempty"`
	Style     *TextStyle `json:"style,omitempty"`
}

// TextStyle is how a file is to be indented and saved.
type TextStyle struct {
	Tabs bool `json:"tabs,omitempty"`
	// Width is the columns of one level, and TabWidth those of a tab.
	Width        int  `json:"width"`
	TabWidth     int  `json:"tab_width"`
	TrimSpace    bool `json:"trim_space,omitempty"`
	FinalNewline bool `json:"final_newline,omitempty"`
	// Ending is for a file that has none yet.
	Ending string `json:"ending,omitempty"`
}

// Saving is text to be put in a file.
type Saving struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Version, Encoding and Ending are the Document's. With no version, the file is created.
	Version  string `json:"version,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Ending   string `json:"ending,omitempty"`
	// ToUTF8 changes the file's encoding.
	ToUTF8 bool `json:"to_utf8,omitempty"`
}

// Saved is how a save ended. One field is set.
type Saved struct {
	// Document is the file as it was written, without its content.
	Document *Document `json:"document,omitempty"`
	// Stale is set when the file no longer has the expected version.
	Stale bool `json:"stale,omitempty"`
	// Unencodable says why the text cannot be written in the file's encoding.
	Unencodable string `json:"unencodable,omitempty"`
}

// Unsaved is the editor's text for a file, and the file's text from which it came.
type Unsaved struct {
	Path string `json:"path"`
	Base string `json:"base"`
	Text string `json:"text"`
	// Writer names the editor that stores it. Two windows may have the same file open.
	Writer string `json:"writer,omitempty"`
	// Encoding and Ending are the Document's, for a save after the file has gone.
	Encoding string `json:"encoding,omitempty"`
	Ending   string `json:"ending,omitempty"`
}

// UnsavedPatch replaces everything but the Head and the Tail of an Unsaved's text with Text.
// Head, Tail and Length (of the old text) count UTF-16 units.
type UnsavedPatch struct {
	Path   string `json:"path"`
	Writer string `json:"writer"`
	// Version, if set, starts a new Unsaved from the file on disk, which must have that version.
	Version string `json:"version,omitempty"`
	Length  int    `json:"length"`
	Head    int    `json:"head"`
	Tail    int    `json:"tail"`
	Text    string `json:"text"`
}

// Merged is unsaved text joined with a change on disk.
type Merged struct {
	// Mine has the unsaved lines wherever the two conflict.
	Mine     string `json:"mine"`
	Conflict bool   `json:"conflict,omitempty"`
	// With a conflict, Theirs has the disk's lines there, and Both has the two between markers.
	Theirs string `json:"theirs,omitempty"`
	Both   string `json:"both,omitempty"`
}

// Committed is a file's text in HEAD.
type Committed struct {
	// ID is git's name for the content. It is absent where HEAD has no such text file.
	ID string `json:"id,omitempty"`
	// Text is left out when the caller has it.
	Text string `json:"text,omitempty"`
}

// InlineEdit asks a model to rewrite whole lines of a file.
type InlineEdit struct {
	// ID is chosen by the caller, to follow the edit's events and to stop it.
	ID int `json:"id"`
	// Chat is the one whose inspector and spending show the call.
	Chat string `json:"chat"`
	Path string `json:"path"`
	// Before, Lines and After make up the editor's text, or the part of it around Lines.
	Before      string `json:"before"`
	Lines       string `json:"lines"`
	After       string `json:"after"`
	Instruction string `json:"instruction"`
	// Earlier are the rounds that Instruction refines.
	Earlier []InlineRound `json:"earlier,omitempty"`
}

// InlineRound is an instruction, and the lines that the model proposed for it.
type InlineRound struct {
	Instruction string `json:"instruction"`
	Proposal    string `json:"proposal"`
}
