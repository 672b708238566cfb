package editor

import (
	"context"
	"fmt"
	"os"

	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/review"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/buffer"
)

// Rewrite changes the text of a file that has no tab. A text that is absent stands for no file.
type Rewrite struct {
	Path string  `json:"path"`
	From *string `json:"from,omitempty"`
	To   *string `json:"to,omitempty"`
}

// RewriteFiles changes all the files or none, as the user's own edit. Each keeps its encoding, and the bytes of its other lines.
func (o *Open) RewriteFiles(ctx context.Context, rewrites []Rewrite) error {
	edits := make([]review.Edit, len(rewrites))
	for n, rewrite := range rewrites {
		var err error
		if edits[n], err = o.documents.editFor(rewrite); err != nil {
			return fmt.Errorf("no file was changed: %w", err)
		}
	}
	return o.documents.options.Write(ctx, edits)
}

func (d *Documents) editFor(rewrite Rewrite) (edit review.Edit, err error) {
	edit = review.Edit{Create: rewrite.From == nil, Delete: rewrite.To == nil}
	if edit.Path, err = d.options.Files.Resolve(rewrite.Path); err != nil {
		return edit, err
	}
	if !edit.Create {
		if edit.Before, err = os.ReadFile(edit.Path); err != nil {
			return edit, workspace.PlainError(rewrite.Path, err)
		}
		if text, err := textfile.Plain(edit.Before); err != nil || string(text) != *rewrite.From {
			return edit, fmt.Errorf("%s has changed in the meantime. Try again", rewrite.Path)
		}
	}
	if !edit.Delete {
		if edit.After, _, err = buffer.Encode(edit.Path, edit.Before, editorapi.Saving{Text: *rewrite.To}); err != nil {
			return edit, fmt.Errorf("%s: %w", rewrite.Path, err)
		}
	}
	return edit, nil
}
