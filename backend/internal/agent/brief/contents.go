package brief

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/rules"
)

const (
	fileTag        = "attached_file"
	maxFolderFiles = 200
)

var errFolderFull = errors.New("the listing has reached its size limit")

// path attaches a file, some of its lines or a folder's listing.
func (e *expander) path(text, name string) bool {
	first, last := 0, 0
	abs, info, err := e.reach(name)
	if at := strings.LastIndexByte(name, ':'); errors.Is(err, fs.ErrNotExist) && at > 0 && strings.Trim(name[at+1:], "0123456789-") == "" {
		if numbers, _ := fmt.Sscanf(name[at+1:], "%d-%d", &first, &last); numbers > 0 && first > 0 {
			name, last = name[:at], max(first, last)
			abs, info, err = e.reach(name)
		}
	}
	mention, part := event.Mention{Kind: event.FileMention, Text: text}, Part{tag: fileTag, path: name}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false
	case err != nil:
	case info.IsDir():
		mention.Kind, part.tag = event.FolderMention, "attached_folder"
		part.body, err = e.folder(abs)
		e.Files = append(e.Files, filepath.Join(abs, "*")) // brings the rules for any file in it
	default:
		mention.Path, _ = e.Workspace.Rel(abs)
		part.body, err = e.file(abs, info)
		e.Files = append(e.Files, abs)
	}
	if err == nil && first > 0 {
		part.path = fmt.Sprintf("%s:%d-%d", name, first, last)
		part.body, err = lineRange(part.body, first, last)
	}
	e.attach(mention, part, err)
	return true
}

// reach allows a path outside the workspace only if the user wrote it that way.
// A symlink in the project cannot lead outside, nor can a mention that the model wrote first, such as one in a plan.
func (e *expander) reach(name string) (string, fs.FileInfo, error) {
	_, inside := e.Workspace.Rel(e.Workspace.Abs(name))
	echoed := slices.ContainsFunc(e.history, func(m llm.Message) bool {
		return m.Role == llm.Assistant && (strings.Contains(m.Text, "@"+name) || strings.Contains(m.Text, `@"`+name))
	})
	return e.Library.Reach(name, (!inside || strings.HasPrefix(name, "~/")) && !echoed)
}

func (e *expander) file(abs string, info fs.FileInfo) (string, error) {
	data, err := rules.ReadFile(abs, info)
	if err != nil {
		return "", err
	}
	return e.content(data)
}

// content returns the text of a file. An image joins the message's images.
func (e *expander) content(data []byte) (string, error) {
	switch image, err := e.Picture(data); {
	case err != nil:
		return "", err
	case image == nil:
		return decode(data)
	case len(e.Images) == maxImages:
		return "", fmt.Errorf("a message can contain at most %d images", maxImages)
	default:
		e.Images = append(e.Images, *image)
		return fmt.Sprintf("[Image %d of this message.]", len(e.Images)), nil
	}
}

func (e *expander) upload(upload event.Upload) error {
	data, err := e.Upload(upload)
	if err != nil {
		return err
	}
	text, err := e.content(data)
	if err == nil {
		e.attach(event.Mention{Text: upload.Name}, Part{tag: "uploaded_file", path: upload.Name, body: text}, nil)
	}
	return err
}

func (e *expander) folder(dir string) (string, error) {
	var lines []string
	err := e.Workspace.Walk(e.ctx, dir, func(abs string, _ fs.DirEntry) error {
		if len(lines) == maxFolderFiles {
			return errFolderFull
		}
		rel, _ := e.Workspace.Rel(abs)
		lines = append(lines, rel)
		return nil
	})
	if errors.Is(err, errFolderFull) {
		return list(lines, maxFolderFiles) + fmt.Sprintf("\n[Cut after %d files. Use Glob for the rest.]", maxFolderFiles), nil
	}
	return list(lines, maxFolderFiles), err
}

// terminal keeps both ends of a long output, since a failure is usually at the end.
func (e *expander) terminal(name string) (string, error) {
	terminals := e.Terminals.List()
	at := slices.IndexFunc(terminals, func(terminal event.Terminal) bool { return TerminalName(terminal) == name })
	if at < 0 {
		return "", errors.New("no such terminal is open")
	}
	output, err := e.Terminals.LastOutput(terminals[at].ID)
	text := terminals[at].ID + ".txt: " + DescribeTerminal(terminals[at]) + "\n\n" + output
	return llm.Clip(text, maxAttached, "\n[Cut here. The terminal's file has the rest.]\n"), err
}

func (e *expander) diff() (string, error) {
	repo := git.Open(e.Workspace.Root())
	if repo == nil {
		return "", errors.New("the workspace is not in a git repository")
	}
	ctx, cancel := context.WithTimeout(e.ctx, gitTimeout)
	defer cancel()
	hiding := e.Workspace.HidingRules()
	return repo.Diff(ctx, func(path string) bool { return hiding.Hidden(e.Workspace.Abs(path), false) })
}

func readText(abs string) (string, error) {
	info, err := os.Stat(abs)
	if err != nil {
		return "", err
	}
	data, err := rules.ReadFile(abs, info)
	if err != nil {
		return "", err
	}
	return decode(data)
}

func decode(data []byte) (string, error) {
	file, err := textfile.Decode(data)
	if err != nil {
		return "", err
	}
	return file.Text(), nil
}

func lineRange(text string, first, last int) (string, error) {
	lines := slices.Collect(strings.Lines(text))
	if first > len(lines) {
		return "", fmt.Errorf("the file ends at line %d", len(lines))
	}
	return strings.Join(lines[first-1:min(last, len(lines))], ""), nil
}
