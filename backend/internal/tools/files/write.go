package files

import (
	_ "embed" // for the description
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/linediff"
	"bottega/backend/internal/patch"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
)

//go:embed write.md
var writeDescription string

type writeArgs struct {
	Path     string `json:"path"`
	Contents string `json:"contents"`
}

// Write is the tool that makes or rewrites a whole file, and types into terminals, for models that are poor at patches.
func Write(ws *workspace.Workspace, seen Seen, writer Writer, terminals Terminals) tool.Tool {
	return tool.Define("Write", writeDescription, func(args writeArgs) (tool.Call, error) {
		abs, err := resolveWith(ws, ws.Resolve, args.Path)
		if err != nil {
			return tool.Call{}, err
		}
		if id, users, ok := terminals.Lookup(abs); ok {
			return terminal{terminals, id, users}.write(abs, args.Contents)
		}
		call := editor{ws, seen, writer}.call([]string{abs}, func(d *draft) error { return d.put(abs, args.Contents) }, tool.Edit{Path: abs, New: args.Contents, Whole: true})
		call.Replaces = abs
		return call, nil
	})
}

// write types text as the patch that adds its lines would.
func (t terminal) write(abs, text string) (tool.Call, error) {
	added := strings.Join(linesOf(withLineFeeds(text)), "\n+")
	sections, err := patch.Parse("*** Begin Patch\n*** Update File: terminal\n+" + added + "\n*** End Patch")
	if err != nil {
		return tool.Call{}, err
	}
	return t.patch([]step{{Section: sections[0], path: abs}})
}

func (d *draft) put(abs, text string) error {
	if e, err := d.entry(abs); err != nil {
		return err
	} else if !e.exists {
		if err := checkEcho(abs, "", text); err != nil {
			return err
		}
		_, err := d.create(abs, []byte(text))
		return err
	}
	return d.update(abs, func(data []byte, link *event.FileLink) ([]byte, error) {
		// A patch preserves the lines that it does not touch, but this would overwrite a change that the model has not seen.
		covered, _ := coverageOf(d.seen, abs)
		if covered.hash != hashOf(data) {
			return nil, errors.New("writing all of it could lose text that you have not seen. StrReplace changes only what you name")
		}
		file, err := textfile.Decode(data)
		if err != nil {
			return nil, fmt.Errorf("%w, so it is not overwritten. Delete it first", err)
		}
		if len(covered.unread) > 0 {
			return nil, fmt.Errorf("you have not seen all of it, so writing it whole would lose text. Change a part with StrReplace, or Read the rest first, from offset %d", covered.unread[0].first)
		}
		if err := checkEcho(abs, file.Text(), withLineFeeds(text)); err != nil {
			return nil, err
		}
		return rewrite(file, withLineFeeds(text), link)
	})
}

// rewrite gives file a new text. Lines that stay keep their bytes, and new ones take its encoding and endings.
func rewrite(file *textfile.File, text string, link *event.FileLink) ([]byte, error) {
	before, after := linesOf(file.Text()), linesOf(text)
	differences := linediff.Diff(before, after)
	link.Added, link.Removed = linediff.Count(differences)
	changes := make([]textfile.Change, len(differences))
	for n, difference := range slices.Backward(differences) {
		changes[n] = textfile.Change{Start: difference.OldStart, End: difference.OldEnd, Lines: after[difference.NewStart:difference.NewEnd]}
		link.Line = difference.NewStart + 1
	}
	return file.Replace(changes...)
}

func withLineFeeds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
