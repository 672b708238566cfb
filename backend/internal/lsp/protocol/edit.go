package protocol

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// WorkspaceEdit is changes to several files.
type WorkspaceEdit struct {
	Changes         map[string][]TextEdit
	DocumentChanges []DocumentChange
}

// DocumentChange has Edits for a TextDocument, or else is a Kind of operation on the file at URI.
type DocumentChange struct {
	TextDocument struct{ URI string }
	Edits        []TextEdit
	Kind, URI    string
}

// Steps returns the changes in the order in which they are to be made.
func (e *WorkspaceEdit) Steps() (steps []DocumentChange) {
	if e == nil {
		return nil
	}
	if len(e.DocumentChanges) > 0 {
		return e.DocumentChanges
	}
	for _, uri := range slices.Sorted(maps.Keys(e.Changes)) {
		step := DocumentChange{Edits: e.Changes[uri]}
		step.TextDocument.URI = uri
		steps = append(steps, step)
	}
	return steps
}

// Command is something that a server does when it is asked to.
type Command struct {
	Command   string            `json:"command"`
	Arguments []json.RawMessage `json:"arguments,omitempty"`
}

// CodeAction is one entry of a server's list of fixes and refactorings.
type CodeAction struct {
	Title, Kind string
	IsPreferred bool
	Disabled    *struct{}
	Edit        *WorkspaceEdit
	Command     Command `json:"-"`
	// Raw is the action as it came, since resolving it means sending it back.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON implements json.Unmarshaler. An entry may also be a bare command.
func (a *CodeAction) UnmarshalJSON(data []byte) error {
	type fields CodeAction
	var nested struct{ Command Command }
	if err := json.Unmarshal(data, (*fields)(a)); err != nil {
		return err
	}
	if json.Unmarshal(data, &nested) != nil {
		return json.Unmarshal(data, &a.Command)
	}
	a.Command, a.Raw = nested.Command, slices.Clone(data)
	return nil
}

// Is reports whether the action has a kind, or a more specific form of it.
func (a CodeAction) Is(kind string) bool { return strings.HasPrefix(a.Kind+".", kind+".") }

// ActionOffer is a server's capability for code actions.
type ActionOffer struct {
	Offer
	Resolves bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *ActionOffer) UnmarshalJSON(data []byte) error {
	var options struct{ ResolveProvider bool }
	o.Resolves = json.Unmarshal(data, &options) == nil && options.ResolveProvider
	return o.Offer.UnmarshalJSON(data)
}
