// Package notebook reads Jupyter notebooks, and edits or inserts a cell without changing any other byte.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// firstMinorWithIDs is the nbformat 4 revision from which cells must have an id, and before which they must not.
const firstMinorWithIDs = 5

// Cell is one cell of a notebook.
type Cell struct {
	ID, Type, Source string
	// Start and End are the byte span of the cell's JSON object in the file.
	Start, End int
}

// Notebook is a parsed notebook.
type Notebook struct {
	Cells []Cell

	data  []byte
	root  *hujson.Value
	list  *hujson.Value // the JSON array of cells
	minor int
}

// Parse reads a notebook in nbformat 4. The result shares memory with data.
func Parse(data []byte) (*Notebook, error) {
	plain := data
	if rest, marked := bytes.CutPrefix(data, []byte("\ufeff")); marked {
		plain = append([]byte("   "), rest...) // spaces keep every offset
	}
	var head struct {
		Major int `json:"nbformat"`
		Minor int `json:"nbformat_minor"`
	}
	if err := json.Unmarshal(plain, &head); err != nil {
		return nil, describe(plain, err)
	}
	if head.Major != 4 {
		return nil, fmt.Errorf("its nbformat is %d, and only 4 is supported", head.Major)
	}
	root, err := hujson.Parse(plain)
	if err != nil {
		return nil, err
	}
	n := &Notebook{data: data, root: &root, list: member(&root, "cells"), minor: head.Minor}
	if n.list == nil || n.list.Value.Kind() != '[' {
		return nil, errors.New(`it has no "cells" list`)
	}
	for i := range elements(n.list) {
		cell, err := n.parseCell(n.node(i))
		if err != nil {
			return nil, fmt.Errorf("cell %d is malformed: %w", i, err)
		}
		n.Cells = append(n.Cells, cell)
	}
	return n, nil
}

func describe(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("its JSON is invalid at line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return errors.New("its JSON is not a notebook")
}

func (n *Notebook) parseCell(node *hujson.Value) (Cell, error) {
	var id string
	var kind, source multiline
	if n.decode(member(node, "cell_type"), &kind) != nil || n.decode(member(node, "source"), &source) != nil {
		return Cell{}, errors.New(`it needs a "cell_type" and a "source" of text`)
	}
	_ = n.decode(member(node, "id"), &id) // older notebooks have none
	return Cell{ID: id, Type: string(kind), Source: string(source), Start: node.StartOffset, End: node.EndOffset}, nil
}

func (n *Notebook) decode(node *hujson.Value, into any) error {
	if node == nil {
		return errors.New("missing")
	}
	return json.Unmarshal(n.bytesOf(node), into)
}

func (n *Notebook) bytesOf(node *hujson.Value) []byte { return n.data[node.StartOffset:node.EndOffset] }

func (n *Notebook) node(index int) *hujson.Value { return &elements(n.list)[index] }

// multiline is text that nbformat stores as either a string or a list of strings.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var parts []any
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	var joined strings.Builder
	for _, part := range parts {
		text, ok := part.(string)
		if !ok {
			return errors.New("not text")
		}
		joined.WriteString(text)
	}
	*m = multiline(joined.String())
	return nil
}

// member returns the last member of an object with that name, as JSON readers do, or nil.
func member(object *hujson.Value, name string) (value *hujson.Value) {
	all := members(object)
	for i := range all {
		if all[i].Name.Value.(hujson.Literal).String() == name {
			value = &all[i].Value
		}
	}
	return value
}

func members(node *hujson.Value) []hujson.ObjectMember {
	if object, ok := node.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func elements(node *hujson.Value) []hujson.Value {
	if array, ok := node.Value.(*hujson.Array); ok {
		return array.Elements
	}
	return nil
}
