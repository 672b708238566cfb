package files

import (
	_ "embed" // for the description
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/patch"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
)

//go:embed str_replace.md
var strReplaceDescription string

// maxPlaces is how many of an ambiguous text's places an error names.
const maxPlaces = 10

type replacement struct {
	Path string `json:"path"`
	Old  string `json:"old_string"`
	New  string `json:"new_string"`
	All  bool   `json:"replace_all,omitempty"`
}

// StrReplace is the tool that replaces text in a file, for models that are poor at patches.
func StrReplace(ws *workspace.Workspace, seen Seen, writer Writer, terminals Terminals) tool.Tool {
	return tool.Define("StrReplace", strReplaceDescription, func(args replacement) (tool.Call, error) {
		abs, err := resolveWith(ws, ws.Resolve, args.Path)
		if err != nil {
			return tool.Call{}, err
		}
		args.Old, args.New = withLineFeeds(args.Old), withLineFeeds(args.New)
		if _, _, isTerminal := terminals.Lookup(abs); isTerminal {
			return tool.Call{}, errors.New("a terminal file cannot be edited. To type into the terminal, use Write on it")
		}
		return editor{ws, seen, writer}.call([]string{abs}, func(d *draft) error {
			if e, err := d.entry(abs); err == nil && !e.exists {
				return fmt.Errorf(`%s does not exist. To create it, call Write with {"path": %[1]q, "contents": ...}`, e.link.Path)
			}
			return d.update(abs, args.apply)
		}, tool.Edit{Path: abs, Old: args.Old, New: args.New}), nil
	})
}

func (r replacement) apply(data []byte, link *event.FileLink) ([]byte, error) {
	// These come after the check for a Read, because a model that has not seen the file can only guess.
	switch r.Old {
	case "":
		return nil, errors.New("old_string is empty. To add text, give a line that is there, and repeat it in new_string with the addition. To make a new file, use Write")
	case r.New:
		return nil, errors.New("old_string and new_string are the same. Put the changed text in new_string")
	}
	file, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w, so it cannot be edited. Use Shell for it", err)
	}
	text := file.Text()
	if err := checkEcho(r.Path, text, r.New); err != nil {
		return nil, err
	}
	switch places := placesOf(r.Old, text); {
	case len(places) == 0:
		return r.applyLoosely(file, link)
	case len(places) > 1 && !r.All:
		return nil, fmt.Errorf("old_string occurs more than once, at lines %s. Include more of the text around the one that you mean, or set replace_all", strings.Join(places, ", "))
	}
	return rewrite(file, strings.ReplaceAll(text, r.Old, r.New), link)
}

// placesOf returns the lines at which the first few occurrences start, overlapping ones too.
func placesOf(old, text string) (lines []string) {
	for at := 0; len(lines) < maxPlaces; at++ {
		found := strings.Index(text[at:], old)
		if found < 0 {
			break
		}
		at += found
		lines = append(lines, strconv.Itoa(1+strings.Count(text[:at], "\n")))
	}
	return lines
}

// applyLoosely places whole lines as a patch would, forgiving indentation and the kind of quote or dash.
func (r replacement) applyLoosely(file *textfile.File, link *event.FileLink) ([]byte, error) {
	result, err := patch.Replace(file, linesOf(r.Old), linesOf(r.New))
	if err != nil {
		return nil, fmt.Errorf("old_string %w", err)
	}
	link.Line, link.Added, link.Removed = result.Line, result.Added, result.Removed
	return result.Data, nil
}
