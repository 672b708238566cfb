package protocol

import (
	"cmp"
	"slices"
	"strings"

	"bottega/backend/internal/lsp/lspapi"
)

// symbolKinds are the protocol's 26 kinds of symbol, from 1, as the few that the window draws.
var symbolKinds = [...]string{
	"text", "namespace", "namespace", "namespace", "namespace", "class", "method", "property", "property", "method", "enum", "interface", "function", "variable",
	"constant", "constant", "constant", "constant", "variable", "variable", "property", "constant", "constant", "class", "property", "function", "type",
}

// Symbol is a node of a file's tree of symbols, or has a Location and comes in a flat list.
type Symbol struct {
	Name, ContainerName   string
	Kind                  int
	Range, SelectionRange *Range
	Children              []Symbol
	Location              Location
}

// receiverMarks are what gopls puts around a method's type, as in (*Cart).Add.
var receiverMarks = strings.NewReplacer("(*", "", "(", "", ")", "")

// Own is the symbol without its children. Its path is absolute, or empty in a tree.
func (s Symbol) Own() lspapi.CodeSymbol {
	whole := cmp.Or(s.Range, s.Location.Range, &Range{})
	own := lspapi.CodeSymbol{
		Name: s.Name, Kind: symbolKinds[0], Qualified: receiverMarks.Replace(s.Name), Path: Path(s.Location.URI),
		At: cmp.Or(s.SelectionRange, whole).Own().Start, Range: whole.Own(),
	}
	if s.Kind > 0 && s.Kind < len(symbolKinds) {
		own.Kind = symbolKinds[s.Kind]
	}
	if member := own.Kind == "method" || own.Kind == "property"; member && s.ContainerName != "" && !strings.Contains(s.Name, ".") {
		own.Qualified = s.ContainerName + "." + own.Qualified
	}
	return own
}

// Outline lists a file's symbols in the order of its text, each before those that it holds.
func Outline(symbols []Symbol) (flat []lspapi.CodeSymbol) {
	symbols = slices.SortedStableFunc(slices.Values(symbols), func(a, b Symbol) int { return Compare(a.Own().At, b.Own().At) })
	for _, symbol := range symbols {
		own := symbol.Own()
		flat = append(flat, own)
		for _, child := range Outline(symbol.Children) {
			child.Depth, child.Qualified = child.Depth+1, own.Qualified+"."+child.Qualified
			flat = append(flat, child)
		}
	}
	return flat
}
