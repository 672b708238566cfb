package files

import (
	"cmp"
	_ "embed" // for the description
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/patch"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

//go:embed apply_patch.md
var applyPatchDescription string

type applyPatchArgs struct {
	Patch string `json:"patch"`
}

// ApplyPatch is the tool that adds, changes, moves and deletes files, and types into terminals.
func ApplyPatch(ws *workspace.Workspace, seen Seen, writer Writer, terminals Terminals) tool.Tool {
	return withBarePatch(tool.Define("ApplyPatch", applyPatchDescription, func(args applyPatchArgs) (tool.Call, error) {
		sections, err := patch.Parse(args.Patch)
		if err != nil {
			return tool.Call{}, err
		}
		steps, writes, err := resolveSteps(ws, sections)
		if err != nil {
			return tool.Call{}, err
		}
		for _, path := range writes {
			if id, users, ok := terminals.Lookup(path); ok {
				return terminal{terminals, id, users}.patch(steps)
			}
		}
		return editor{ws, seen, writer}.call(writes, func(d *draft) error {
			for _, step := range steps {
				if err := step.apply(d); err != nil {
					return err
				}
			}
			return nil
		}, editsOf(steps)...), nil
	}))
}

// withBarePatch also accepts a patch with no JSON around it. That form comes from constrained decoding, and from models trained to write it.
func withBarePatch(applyPatch tool.Tool) tool.Tool {
	applyPatch.Spec.Grammar = &llm.Grammar{Argument: "patch", Lark: patch.Grammar}
	prepare := applyPatch.Prepare
	applyPatch.Prepare = func(arguments string) (tool.Call, error) {
		if strings.HasPrefix(strings.TrimSpace(arguments), "*** Begin Patch") {
			wrapped, _ := json.Marshal(applyPatchArgs{arguments}) // a string always encodes
			arguments = string(wrapped)
		}
		return prepare(arguments)
	}
	return applyPatch
}

// step is a section with its paths resolved.
type step struct {
	patch.Section
	path, target string
}

func editsOf(steps []step) (edits []tool.Edit) {
	for _, s := range steps {
		if s.Action != patch.Update || s.target != "" {
			edits = append(edits, tool.Edit{Path: s.path, New: s.Content, Whole: s.Action == patch.Add, Deletes: s.Action != patch.Add})
		}
		for _, hunk := range s.Hunks {
			before, after := hunk.Sides()
			edits = append(edits, tool.Edit{Path: cmp.Or(s.target, s.path), Old: before, New: after})
		}
	}
	return edits
}

// resolveSteps follows a link to update its target, but adds, moves and deletes the entry itself.
func resolveSteps(ws *workspace.Workspace, sections []patch.Section) (steps []step, writes []string, err error) {
	var removed []string
	for _, section := range sections {
		s := step{Section: section}
		if strings.HasSuffix(s.Path, "/") && s.Action == patch.Add || strings.HasSuffix(s.MoveTo, "/") {
			return nil, nil, fmt.Errorf("%s names a folder. Give the whole path of the file; its folders are created as needed", cmp.Or(s.MoveTo, s.Path))
		}
		s.Path = locate.Meant(ws, s.Path)
		if s.MoveTo != "" { // the new name stays as written, since a move may be meant to correct a look-alike
			dir, name := filepath.Split(s.MoveTo)
			s.MoveTo = filepath.Join(locate.Meant(ws, dir), name)
		}
		if s.path, err = ws.ResolveEntry(s.Path); err != nil {
			return nil, nil, err
		}
		if s.Action == patch.Update && s.MoveTo == "" && !slices.Contains(removed, s.path) {
			if s.path, err = ws.Resolve(s.Path); err != nil {
				return nil, nil, err
			}
		}
		writes = append(writes, s.path)
		if s.MoveTo != "" {
			if s.target, err = ws.ResolveEntry(s.MoveTo); err != nil {
				return nil, nil, err
			}
			if s.target == s.path && filepath.Base(ws.Abs(s.MoveTo)) != filepath.Base(ws.Abs(s.Path)) {
				return nil, nil, fmt.Errorf("%s and %s are the same name on this disk. Use Shell to change a name's letter case", section.Path, section.MoveTo)
			}
			writes = append(writes, s.target)
		}
		if err := checkFolders(ws, removed, s.Path, s.MoveTo); err != nil {
			return nil, nil, err
		}
		if s.Action == patch.Delete || s.MoveTo != "" {
			removed = append(removed, s.path)
		}
		steps = append(steps, s)
	}
	return steps, writes, nil
}

// checkFolders refuses a path that leads through something that the patch has removed by then.
func checkFolders(ws *workspace.Workspace, removed []string, paths ...string) error {
	for _, path := range paths {
		for dir := filepath.Dir(ws.Abs(path)); len(removed) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if entry, _ := ws.ResolveEntry(dir); slices.Contains(removed, entry) {
				return fmt.Errorf("%s is under a file or link that this patch removes. Remove that in one patch, and send the rest in another", locate.Name(ws, path))
			}
		}
	}
	return nil
}

func (s step) apply(d *draft) error {
	switch s.Action {
	case patch.Add:
		if err := checkEcho(s.path, "", s.Content); err != nil {
			return err
		}
		_, err := d.create(s.path, []byte(s.Content))
		return err
	case patch.Delete:
		return d.remove(s.path)
	}
	if len(s.Hunks) > 0 {
		err := d.update(s.path, func(data []byte, link *event.FileLink) ([]byte, error) { return s.patched(d, data, link) })
		if err != nil {
			return err
		}
	}
	if s.target != "" {
		return d.move(s.path, s.target)
	}
	return nil
}

func (s step) patched(d *draft, data []byte, link *event.FileLink) ([]byte, error) {
	file, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w, so it cannot be patched. Use Shell for it", err)
	}
	result, err := patch.Apply(file, s.Hunks)
	if err != nil {
		if isNotebook(s.path) {
			err = errors.Join(err, errors.New("a patch sees a notebook's JSON; use EditNotebook to change a cell"))
		}
		return nil, err
	}
	for _, note := range result.Notes {
		d.notes = append(d.notes, link.Path+": "+note)
	}
	link.Line, link.Added, link.Removed = result.Line, link.Added+result.Added, link.Removed+result.Removed
	return result.Data, nil
}
