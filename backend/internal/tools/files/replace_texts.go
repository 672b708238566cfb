package files

import (
	"errors"
	"fmt"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
)

// NewText is the whole text of a file, by its resolved path, before and after a change that a program has worked out.
type NewText struct{ Path, Before, After string }

// ReplaceTexts is the call that makes such changes, all or none. The model need not have read the files.
func ReplaceTexts(ws *workspace.Workspace, seen Seen, writer Writer, texts []NewText, edits []tool.Edit) tool.Call {
	var writes []string
	for _, text := range texts {
		writes = append(writes, text.Path)
	}
	return editor{ws, seen, writer}.call(writes, func(d *draft) error {
		for _, text := range texts {
			e, err := d.existing(text.Path)
			if err != nil {
				return err
			}
			if err := d.replaceText(e, text); err != nil {
				return fmt.Errorf("%s: %w", e.link.Path, err)
			}
		}
		return nil
	}, edits...)
}

func (d *draft) replaceText(e *entry, text NewText) error {
	data, err := d.content(e)
	if err != nil {
		return err
	}
	file, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	if file.Text() != text.Before {
		return errors.New("it has changed in the meantime. Call again")
	}
	e.data, err = rewrite(file, text.After, &e.link)
	e.written = err == nil
	return err
}
