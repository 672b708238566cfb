// Package protocol has the messages of the Language Server Protocol that Bottega reads, and turns
// them into the engine's types. Servers may answer in several shapes, and all are taken.
package protocol

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/lsp/lspapi"
)

// maxMessage is the most bytes of a diagnostic that are kept.
const maxMessage = 2000

// Object is a message that is only sent.
type Object = map[string]any

// About starts the parameters of a message about one file.
func About(path string) Object { return Object{"textDocument": Object{"uri": URI(path)}} }

// Position counts from 0, characters in UTF-16 units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// At converts a position to the protocol's zero-based form.
func At(p lspapi.Position) Position { return Position{max(p.Line-1, 0), max(p.Column-1, 0)} }

// Range runs from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Compare orders two positions.
func Compare(a, b lspapi.Position) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// Own converts the range to the engine's one-based form.
func (r Range) Own() lspapi.TextRange {
	own := func(p Position) lspapi.Position {
		return lspapi.Position{Line: max(p.Line, 0) + 1, Column: max(p.Character, 0) + 1}
	}
	return lspapi.TextRange{Start: own(r.Start), End: own(r.End)}
}

// Diagnostic is a problem as a server gives it.
type Diagnostic struct {
	Range    Range           `json:"range"`
	Severity int             `json:"severity,omitempty"`
	Code     json.RawMessage `json:"code,omitempty"`
	Source   string          `json:"source,omitempty"`
	Message  string          `json:"message"`
	Data     json.RawMessage `json:"data,omitempty"`
}

// Problems returns the diagnostics of the file with this name.
func Problems(name string, diagnostics []Diagnostic) (problems []lspapi.Problem) {
	severities := map[int]lspapi.Severity{2: lspapi.WarningSeverity, 3: lspapi.InfoSeverity, 4: lspapi.HintSeverity}
	for _, d := range diagnostics {
		raw, _ := json.Marshal(d) // it has just been JSON
		d.Message = clip.Head(d.Message, maxMessage)
		if code := strings.Trim(string(d.Code), `"`); code != "null" && code != "default" && len(code) < 80 {
			d.Source = strings.TrimSpace(d.Source + " " + code)
		}
		problems = append(problems, lspapi.Problem{
			Path: name, Range: d.Range.Own(), Severity: cmp.Or(severities[d.Severity], lspapi.ErrorSeverity), Message: d.Message, Source: d.Source, Raw: string(raw),
		})
	}
	return problems
}

// TextEdit is a change to a file. One in a completion may have Insert in place of Range.
type TextEdit struct {
	Range, Insert *Range
	NewText       string
}

// Changes returns edits with "\n" for each line ending.
func Changes(edits []TextEdit) (changes []lspapi.TextChange) {
	for _, edit := range edits {
		if edit.Range != nil {
			changes = append(changes, lspapi.TextChange{Range: edit.Range.Own(), Text: strings.ReplaceAll(edit.NewText, "\r\n", "\n")})
		}
	}
	return changes
}

// OneOrMany is a list that may come as a lone member.
type OneOrMany[T any] []T

// UnmarshalJSON implements json.Unmarshaler.
func (list *OneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' || string(data) == "null" {
		return json.Unmarshal(data, (*[]T)(list))
	}
	*list = make([]T, 1)
	return json.Unmarshal(data, &(*list)[0])
}

// Location is a place, or a link to one.
type Location struct {
	URI, TargetURI              string
	Range, TargetSelectionRange *Range
}

// Markdown is documentation, whatever form it came in.
type Markdown string

// UnmarshalJSON implements json.Unmarshaler.
func (m *Markdown) UnmarshalJSON(data []byte) error {
	var content struct{ Kind, Language, Value string }
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(m))
	}
	err := json.Unmarshal(data, &content)
	if *m = Markdown(content.Value); content.Value != "" && (content.Language != "" || content.Kind == "plaintext") {
		*m = Markdown("````" + content.Language + "\n" + content.Value + "\n````")
	}
	return err
}

// Offer is a capability, which a server states as true or as its options.
type Offer bool

// UnmarshalJSON implements json.Unmarshaler.
func (o *Offer) UnmarshalJSON(data []byte) error {
	*o = string(data) != "false" && string(data) != "null"
	return nil
}

// Capabilities are what a server can do.
type Capabilities struct {
	HoverProvider, DefinitionProvider, ReferencesProvider, DocumentFormattingProvider, DiagnosticProvider Offer
	RenameProvider, SignatureHelpProvider, DocumentSymbolProvider, WorkspaceSymbolProvider                Offer

	CodeActionProvider ActionOffer

	CompletionProvider *struct {
		TriggerCharacters []string
		ResolveProvider   bool
	}
	ExecuteCommandProvider struct{ Commands []string }
	TextDocumentSync       json.RawMessage
}

// Executes reports whether a command is the server's own.
func (c Capabilities) Executes(command string) bool {
	return slices.Contains(c.ExecuteCommandProvider.Commands, command)
}

// WantsSaves reports whether the server wants to know when a file has been saved.
func (c Capabilities) WantsSaves() bool {
	var options struct{ Save Offer }
	return json.Unmarshal(c.TextDocumentSync, &options) != nil || bool(options.Save) // a bare number implies it
}

// ClientCapabilities are what Bottega can do.
const ClientCapabilities = `{
	"general": {"positionEncodings": ["utf-16"]},
	"window": {"workDoneProgress": true},
	"workspace": {
		"configuration": true,
		"applyEdit": true,
		"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]},
		"symbol": {},
		"workspaceFolders": true,
		"didChangeWatchedFiles": {"dynamicRegistration": true},
		"diagnostics": {"refreshSupport": true}
	},
	"textDocument": {
		"synchronization": {"didSave": true},
		"publishDiagnostics": {"versionSupport": true, "dataSupport": true},
		"diagnostic": {"dynamicRegistration": true},
		"hover": {"contentFormat": ["markdown", "plaintext"]},
		"definition": {"linkSupport": true},
		"references": {},
		"formatting": {},
		"rename": {},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"signatureHelp": {
			"signatureInformation": {
				"documentationFormat": ["markdown", "plaintext"],
				"parameterInformation": {"labelOffsetSupport": true},
				"activeParameterSupport": true
			}
		},
		"codeAction": {
			"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["", "quickfix", "refactor", "source"]}},
			"isPreferredSupport": true,
			"disabledSupport": true,
			"dataSupport": true,
			"resolveSupport": {"properties": ["edit"]}
		},
		"completion": {
			"contextSupport": true,
			"completionItem": {
				"snippetSupport": true,
				"documentationFormat": ["markdown", "plaintext"],
				"resolveSupport": {"properties": ["documentation", "detail", "additionalTextEdits"]}
			}
		}
	},
	"experimental": {"serverStatusNotification": true}
}`
