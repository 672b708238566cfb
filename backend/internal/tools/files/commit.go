package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/review"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

// attempts is how often a change is worked out again when its file keeps changing under it.
const attempts = 4

// editor makes the calls that change files.
type editor struct {
	ws     *workspace.Workspace
	seen   Seen
	writer Writer
}

// call declares the paths that plan may change in its draft, and writes the draft when run.
func (e editor) call(writes []string, plan func(*draft) error, edits ...tool.Edit) tool.Call {
	view := event.ToolView{Kind: event.EditView, Subject: locate.Name(e.ws, writes[0])}
	writes = slices.Compact(slices.Sorted(slices.Values(writes)))
	if len(writes) > 1 {
		view.Detail = fmt.Sprintf("%d files", len(writes))
	}
	run := func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
		for range attempts {
			d := &draft{ctx: ctx, ws: e.ws, seen: e.seen, byPath: map[string]*entry{}}
			err := plan(d)
			if err == nil {
				err = e.write(d)
			}
			if err == nil {
				return d.result(view), nil
			}
			if !errors.Is(err, review.ErrChanged) {
				return tool.Result{}, fmt.Errorf("%w\nNo file was changed", err)
			}
		}
		return tool.Result{}, errors.New("another program keeps changing the file, so nothing was written. Wait for it to finish, then Read the file again")
	}
	return tool.Call{Effects: tool.Effects{Writes: writes, Edits: edits}, Edits: true, View: view, Run: run}
}

func (e editor) write(d *draft) error {
	if err := d.checkAliases(); err != nil {
		return err
	}
	var edits []review.Edit
	for _, entry := range d.entries {
		var edit review.Edit
		if edit, entry.link.Status = entry.edit(); entry.link.Status != "" {
			edits = append(edits, edit)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	if err := e.writer.Write(d.ctx, edits); err != nil {
		return err
	}
	d.addPreviews()
	for _, edit := range edits {
		if !edit.Delete && (edit.MovedFrom == "" || d.knows(edit.MovedFrom)) {
			e.seen.Mark(edit.Path, d.coverageAfter(edit).String())
		}
	}
	return nil
}

func (d *draft) result(view event.ToolView) tool.Result {
	var lines []string
	var keep llm.Keep
	for _, e := range d.entries {
		if e.link.Status != "" {
			view.Files, keep.Files, lines = append(view.Files, e.link), append(keep.Files, e.link.Path), append(lines, d.describe(e))
		}
	}
	if len(lines) == 0 {
		lines = []string{"Nothing changed: the result is the same as what was there."}
	}
	notes := clip.Lines(strings.Join(d.notes, "\n"), pageSize/2)
	return tool.Result{Text: strings.TrimSpace(clip.Lines(strings.Join(lines, "\n"), pageSize/2) + "\n" + notes), Keep: keep, View: view}
}

func (d *draft) describe(e *entry) string {
	switch {
	case e.link.Status == reviewapi.FileDeleted:
		return "Deleted " + e.link.Path
	case e.link.Status == reviewapi.FileModified:
		return fmt.Sprintf("Updated %s (+%d -%d)", e.link.Path, e.link.Added, e.link.Removed)
	case e.movedFrom != "":
		return fmt.Sprintf("Added %s, moved from %s", e.link.Path, locate.Name(d.ws, e.movedFrom))
	}
	return "Added " + e.link.Path
}

// countLines returns 0 for binary data.
func countLines(data []byte) int {
	file, err := textfile.Decode(data)
	if err != nil {
		return 0
	}
	return len(file.Lines)
}
