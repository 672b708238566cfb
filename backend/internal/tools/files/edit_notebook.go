package files

import (
	_ "embed" // for the description
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/notebook"
	"bottega/backend/internal/workspace"
)

//go:embed edit_notebook.md
var editNotebookDescription string

const (
	emptyNotebook = "{\n \"cells\": [],\n \"metadata\": {},\n \"nbformat\": 4,\n \"nbformat_minor\": 5\n}\n"
	// maxQuotedCell is how much of a cell an error shows.
	maxQuotedCell = 4000
)

type cellEdit struct {
	Path     string `json:"target_notebook"`
	Index    int    `json:"cell_idx" jsonschema:"From 0."`
	IsNew    bool   `json:"is_new_cell"`
	Language string `json:"cell_language" jsonschema:"markdown, raw, python, etc."`
	Old      string `json:"old_string"`
	New      string `json:"new_string"`
}

// EditNotebook is the tool that edits or inserts a cell of a Jupyter notebook.
func EditNotebook(ws *workspace.Workspace, seen Seen, writer Writer) tool.Tool {
	return tool.Define("EditNotebook", editNotebookDescription, func(args cellEdit) (tool.Call, error) {
		abs, err := resolveWith(ws, ws.Resolve, args.Path)
		if err != nil {
			return tool.Call{}, err
		}
		call := editor{ws, seen, writer}.call([]string{abs}, func(d *draft) error {
			if e, err := d.entry(abs); err == nil && !e.exists && args.IsNew && args.Index == 0 && isNotebook(abs) {
				if _, err := d.create(abs, []byte(emptyNotebook)); err != nil {
					return err
				}
			}
			return d.update(abs, args.apply)
		})
		return call, nil
	})
}

func (c cellEdit) apply(data []byte, link *event.FileLink) ([]byte, error) {
	if len(data) == 0 {
		data = []byte(emptyNotebook)
	}
	book, err := notebook.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("it cannot be edited as a notebook, because %w. Edit it as text", err)
	}
	link.Added = countLines([]byte(c.New))
	if c.IsNew {
		return book.Insert(c.Index, c.cellType(), c.New)
	}
	cell, err := book.Cell(c.Index)
	if err != nil {
		return nil, err
	}
	if problem := c.mismatch(cell.Source); problem != "" {
		return nil, fmt.Errorf("old_string %s. Cell %d contains:\n%s", problem, c.Index, clip.Lines(cell.Source, maxQuotedCell))
	}
	link.Removed = countLines([]byte(c.Old))
	return book.SetSource(c.Index, strings.Replace(cell.Source, c.Old, c.New, 1))
}

func (c cellEdit) mismatch(source string) string {
	switch first := strings.Index(source, c.Old); {
	case c.Old == "" && source != "":
		return "is empty, but the cell is not. Give the text to replace, or set is_new_cell"
	case first < 0:
		return "is not in the cell. Copy it exactly, and check cell_idx"
	case first != strings.LastIndex(source, c.Old):
		return "occurs more than once in the cell. Include more of the text around it"
	}
	return ""
}

func (c cellEdit) cellType() string {
	switch strings.ToLower(strings.TrimSpace(c.Language)) {
	case notebook.Markdown, "md":
		return notebook.Markdown
	case notebook.Raw:
		return notebook.Raw
	}
	return notebook.Code
}
