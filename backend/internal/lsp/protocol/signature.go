package protocol

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf16"

	"bottega/backend/internal/lsp/lspapi"
)

// SignatureHelp is the overloads of the call around a place.
type SignatureHelp struct {
	Signatures []struct {
		Label         string
		Documentation Markdown
		Parameters    []struct {
			// Label is a part of the signature's, or that part's offsets in UTF-16 units.
			Label         json.RawMessage
			Documentation Markdown
		}
		ActiveParameter *int
	}
	ActiveSignature, ActiveParameter int
}

// Own returns the overload that fits best, or nil.
func (h SignatureHelp) Own() *lspapi.Signature {
	if len(h.Signatures) == 0 {
		return nil
	}
	n := min(max(h.ActiveSignature, 0), len(h.Signatures)-1)
	signature := h.Signatures[n]
	own := &lspapi.Signature{Before: signature.Label, Docs: string(signature.Documentation), Number: n + 1, Count: len(h.Signatures)}
	active, from := *cmp.Or(signature.ActiveParameter, &h.ActiveParameter), strings.IndexByte(signature.Label, '(')+1
	for place, parameter := range signature.Parameters {
		start, end := findParameter(signature.Label, from, parameter.Label)
		if from = end; place == active {
			own.Before, own.Parameter, own.After = signature.Label[:start], signature.Label[start:end], signature.Label[end:]
			own.Docs = strings.TrimSpace(string(parameter.Documentation) + "\n\n" + own.Docs)
		}
	}
	return own
}

// findParameter returns offsets in bytes. A parameter that is given as text is looked for after the one before it.
func findParameter(signature string, from int, label json.RawMessage) (start, end int) {
	var text string
	var span [2]int
	if json.Unmarshal(label, &span) == nil {
		units := utf16.Encode([]rune(signature))
		offset := func(n int) int {
			return min(len(string(utf16.Decode(units[:min(max(n, 0), len(units))]))), len(signature))
		}
		return offset(span[0]), max(offset(span[0]), offset(span[1]))
	}
	if json.Unmarshal(label, &text) == nil {
		if at := strings.Index(signature[from:], text); at >= 0 {
			return from + at, from + at + len(text)
		}
	}
	return from, from
}
