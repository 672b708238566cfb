package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/workspace/buffer"
)

// editing is what a workspace keeps for the window's editor.
type editing struct {
	// stops holds an inlineStop for each inline edit, by id.
	stops *sync.Map
}

func (w *Workspace) openEditor() { w.editor = editing{stops: &sync.Map{}} }

// UnsavedPaths lists the files for which the editor holds unsaved text.
func (w *Workspace) UnsavedPaths() ([]string, error) { return w.store.UnsavedPaths() }

// Unsaved is a file's unsaved text, or nil.
func (w *Workspace) Unsaved(path string) (*event.Unsaved, error) { return w.store.Unsaved(path) }

// KeepUnsaved stores unsaved text, so that it outlives the window.
func (w *Workspace) KeepUnsaved(unsaved event.Unsaved) error { return w.store.KeepUnsaved(unsaved) }

// PatchUnsaved stores an edit without being sent the whole text. If it reports false, the caller must send that.
func (w *Workspace) PatchUnsaved(patch event.UnsavedPatch) (bool, error) {
	unsaved, err := w.store.Unsaved(patch.Path)
	if patch.Version != "" {
		unsaved = nil
		if file, err := w.Document(patch.Path); err == nil && file.Version == patch.Version {
			unsaved = &event.Unsaved{Path: patch.Path, Base: file.Content, Text: file.Content, Writer: patch.Writer, Encoding: file.Encoding, Ending: file.Ending}
		}
	}
	if err != nil || unsaved == nil || !buffer.Patch(unsaved, patch) {
		return false, err
	}
	return true, w.store.KeepUnsaved(*unsaved)
}

// MoveUnsaved lets unsaved text follow its file.
func (w *Workspace) MoveUnsaved(from, to string) error { return w.store.MoveUnsaved(from, to) }

// DropUnsaved forgets text that was saved or discarded.
func (w *Workspace) DropUnsaved(path string) error { return w.store.DropUnsaved(path) }

// withUnsaved makes Read, and every tool that writes files, say which of them have unsaved edits.
func (h chatHost) withUnsaved(tools []tool.Tool) []tool.Tool {
	for n, plain := range tools {
		tools[n].Prepare = func(arguments string) (tool.Call, error) {
			call, err := plain.Prepare(arguments)
			files, run := call.Effects.Writes, call.Run
			if plain.Spec.Name == "Read" {
				files = call.Effects.Reads
			}
			if err != nil || len(files) == 0 {
				return call, err
			}
			call.Run = func(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
				result, err := run(ctx, update)
				if err == nil {
					result.Reminder = h.unsavedNote(files)
				}
				return result, err
			}
			return call, nil
		}
	}
	return tools
}

func (w *Workspace) unsavedNote(files []string) string {
	paths, _ := w.store.UnsavedPaths() // the call has done its work, with a note or without
	paths = slices.DeleteFunc(paths, func(path string) bool {
		abs, err := w.files.Resolve(path)
		return err != nil || !slices.Contains(files, abs)
	})
	if len(paths) == 0 {
		return ""
	}
	return fmt.Sprintf("The user has unsaved edits to %s in the editor. Tools and commands see only what is on disk, without them. "+
		"Your changes are merged into the user's text, and where you both change the same lines the user must choose. "+
		"If their edits may matter to the task, ask them to save.", strings.Join(paths, ", "))
}
