package editor

import (
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/workspace/buffer"
)

// UnsavedPaths lists the files for which the editor holds unsaved text.
func (d *Documents) UnsavedPaths() ([]string, error) {
	stored, err := d.options.Store.UnsavedPaths()
	return d.open.unsavedPaths(stored), err
}

// Unsaved is a file's unsaved text, or nil.
func (d *Documents) Unsaved(path string) (*editorapi.Unsaved, error) {
	d.open.StoreUnsaved()
	return d.options.Store.Unsaved(path)
}

// KeepUnsaved stores unsaved text, so that it outlives the window.
func (d *Documents) KeepUnsaved(unsaved editorapi.Unsaved) error {
	return d.options.Store.KeepUnsaved(unsaved)
}

// PatchUnsaved stores an edit without being sent the whole text. If it reports false, the caller must send that.
func (d *Documents) PatchUnsaved(patch editorapi.UnsavedPatch) (bool, error) {
	unsaved, err := d.options.Store.Unsaved(patch.Path)
	if patch.Version != "" {
		unsaved = nil
		if file, err := d.Document(patch.Path); err == nil && file.Version == patch.Version {
			unsaved = &editorapi.Unsaved{Path: patch.Path, Base: file.Content, Text: file.Content, Writer: patch.Writer, Encoding: file.Encoding, Ending: file.Ending}
		}
	}
	if err != nil || unsaved == nil || !buffer.Patch(unsaved, patch) {
		return false, err
	}
	return true, d.options.Store.KeepUnsaved(*unsaved)
}

// MoveUnsaved lets unsaved text follow its file.
func (d *Documents) MoveUnsaved(from, to string) error {
	d.open.CloseDocument(from)
	return d.options.Store.MoveUnsaved(from, to)
}

// DropUnsaved forgets text that was saved or discarded.
func (d *Documents) DropUnsaved(path string) error {
	d.open.CloseDocument(path)
	return d.options.Store.DropUnsaved(path)
}
