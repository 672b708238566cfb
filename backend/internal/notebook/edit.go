package notebook

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// splice puts text in place of a span of the file.
type splice struct {
	start, end int
	text       string
}

func over(node *hujson.Value, text string) splice {
	return splice{node.StartOffset, node.EndOffset, text}
}

func (n *Notebook) spliced(splices ...splice) []byte {
	slices.SortFunc(splices, func(a, b splice) int { return a.start - b.start })
	var out []byte
	next := 0
	for _, s := range splices {
		out, next = append(append(out, n.data[next:s.start]...), s.text...), s.end
	}
	return append(out, n.data[next:]...)
}

// Cell returns the cell at index, or an error that says which there are.
func (n *Notebook) Cell(index int) (Cell, error) {
	if index < 0 || index >= len(n.Cells) {
		return Cell{}, fmt.Errorf("there is no cell %d: the notebook has %d, counting from 0", index, len(n.Cells))
	}
	return n.Cells[index], nil
}

// SetSource returns the file's bytes with a cell's source replaced. A code cell that changes
// loses its outputs and its execution count.
func (n *Notebook) SetSource(index int, source string) ([]byte, error) {
	cell, err := n.Cell(index)
	if err != nil || cell.Source == source {
		return n.data, err
	}
	node := n.node(index)
	old := member(node, "source")
	splices := []splice{over(old, n.style().source(source, old))}
	if outputs := member(node, "outputs"); outputs != nil && len(elements(outputs)) > 0 {
		splices = append(splices, over(outputs, "[]"))
	}
	if count := member(node, "execution_count"); count != nil {
		splices = append(splices, over(count, "null"))
	}
	return n.spliced(splices...), nil
}

// Insert returns the file's bytes with a new cell, of type Code, Markdown or Raw, at index.
func (n *Notebook) Insert(index int, cellType, source string) ([]byte, error) {
	if index < 0 || index > len(n.Cells) {
		return nil, fmt.Errorf("a new cell's index must be from 0 to %d, not %d", len(n.Cells), index)
	}
	s := n.style()
	cell, between := n.newCell(s, cellType, source), s.comma+s.lineAt(cellDepth)
	switch {
	case len(n.Cells) == 0:
		return n.spliced(over(n.list, s.block("[]", listDepth, []string{cell}))), nil
	case index == len(n.Cells):
		end := n.Cells[index-1].End
		return n.spliced(splice{end, end, between + cell}), nil
	}
	start := n.Cells[index].Start
	return n.spliced(splice{start, start, cell + between}), nil
}

// newCell writes the fields in alphabetical order, as Jupyter does.
func (n *Notebook) newCell(s style, cellType, source string) string {
	var like *hujson.Value
	if len(n.Cells) > 0 {
		like = member(n.node(0), "source")
	}
	fields := []string{s.field("cell_type", s.quote(cellType)), s.field("metadata", "{}"), s.field("source", s.source(source, like))}
	if cellType == Code {
		fields = append(fields, s.field("execution_count", "null"), s.field("outputs", "[]"))
	}
	if n.minor >= firstMinorWithIDs {
		fields = append(fields, s.field("id", s.quote(n.newID())))
	}
	slices.Sort(fields)
	return s.block("{}", cellDepth, fields)
}

func (n *Notebook) newID() string {
	for {
		var random [4]byte
		_, _ = rand.Read(random[:]) // never fails
		id := hex.EncodeToString(random[:])
		if !slices.ContainsFunc(n.Cells, func(cell Cell) bool { return cell.ID == id }) {
			return id
		}
	}
}
