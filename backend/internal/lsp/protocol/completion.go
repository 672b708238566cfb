package protocol

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"bottega/backend/internal/lsp/lspapi"
)

// maxCompletions is how many are passed on. Those that start with what has been typed go first.
const maxCompletions = 300

// kinds are the protocol's 25 kinds of completion, from 1, as the few that the editor draws.
var kinds = [...]string{
	"", "text", "method", "function", "class", "property", "variable", "class", "interface", "namespace", "property", "constant", "constant",
	"enum", "keyword", "snippet", "constant", "text", "variable", "namespace", "enum", "constant", "class", "property", "keyword", "type",
}

// CompletionItem is one thing that may be typed.
type CompletionItem struct {
	Label, Detail, SortText, FilterText, InsertText string
	Kind, InsertTextFormat                          int
	Documentation                                   Markdown
	TextEdit                                        *TextEdit
	AdditionalTextEdits                             []TextEdit
}

// Own converts the item to the editor's type.
func (item CompletionItem) Own() lspapi.Completion {
	const snippetFormat = 2
	label := strings.TrimSpace(item.Label)
	own := lspapi.Completion{
		Label: label, Detail: item.Detail, Docs: string(item.Documentation), Filter: cmp.Or(item.FilterText, label),
		Text: cmp.Or(item.InsertText, label), Snippet: item.InsertTextFormat == snippetFormat, Also: Changes(item.AdditionalTextEdits),
	}
	if item.Kind > 0 && item.Kind < len(kinds) {
		own.Kind = kinds[item.Kind]
	}
	if edit := item.TextEdit; edit != nil && cmp.Or(edit.Range, edit.Insert) != nil {
		own.Text, own.Range = edit.NewText, new(cmp.Or(edit.Range, edit.Insert).Own())
	}
	return own
}

// CompletionList keeps its items as they came, since resolving one means sending it back.
type CompletionList struct {
	IsIncomplete bool
	Items        []json.RawMessage
}

// UnmarshalJSON implements json.Unmarshaler.
func (list *CompletionList) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &list.Items)
	}
	type fields CompletionList
	return json.Unmarshal(data, (*fields)(list))
}

// Own returns the items that match a typed word, in the server's order.
func (list CompletionList) Own(typed string, resolvable bool) lspapi.Completions {
	type ranked struct {
		lspapi.Completion
		fit  int
		sort string
	}
	var all []ranked
	for _, raw := range list.Items {
		var item CompletionItem
		if json.Unmarshal(raw, &item) != nil {
			continue
		}
		r := ranked{Completion: item.Own(), sort: cmp.Or(item.SortText, item.Label)}
		if resolvable {
			r.Token = string(raw)
		}
		if r.fit = Fit(strings.ToLower(r.Filter), strings.ToLower(typed)); r.fit > 0 {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(b.fit-a.fit, cmp.Compare(a.sort, b.sort)) })
	own := lspapi.Completions{Incomplete: list.IsIncomplete || len(all) > maxCompletions}
	for _, r := range all[:min(len(all), maxCompletions)] {
		own.Items = append(own.Items, r.Completion)
	}
	return own
}

// Fit is 2 if name starts with typed, 1 if it has its letters in order, and else 0.
func Fit(name, typed string) int {
	if strings.HasPrefix(name, typed) {
		return 2
	}
	for _, letter := range typed {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return 0
		}
	}
	return 1
}
