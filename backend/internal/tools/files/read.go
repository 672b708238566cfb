package files

import (
	"bytes"
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/tools/files/picture"
	"bottega/backend/internal/workspace"
)

//go:embed read.md
var readDescription string

const (
	// maxLoaded is the size past which a text file is streamed.
	maxLoaded = 8 << 20
	// headSize is enough of a file to tell its kind.
	headSize  = 1024
	maxListed = 50
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"First line, from 1; negative counts from the end."`
	Limit  int    `json:"limit,omitempty"`
}

// Read is the tool that shows a file to the model. The PDF reader keeps its compiled code in cacheDir.
func Read(ws *workspace.Workspace, seen Seen, cacheDir string) tool.Tool {
	var marking sync.Mutex
	return tool.Define("Read", readDescription, func(args readArgs) (tool.Call, error) {
		if args.Limit < 0 {
			return tool.Call{}, errors.New("limit cannot be negative. For the end of a file, use a negative offset")
		}
		abs, err := resolveWith(ws, ws.Resolve, args.Path)
		if err != nil {
			return tool.Call{}, err
		}
		r := reading{ws: ws, seen: seen, marking: &marking, cacheDir: cacheDir, abs: abs, name: locate.Name(ws, abs), span: span{args.Offset, args.Limit}}
		return tool.Call{
			Effects: tool.Effects{Reads: []string{abs}},
			View:    event.ToolView{Kind: event.ReadView, Subject: r.name},
			Run:     r.run,
		}, nil
	})
}

// reading is one call of Read.
type reading struct {
	ws                  *workspace.Workspace
	seen                Seen
	marking             *sync.Mutex // Reads of one file may run together
	cacheDir, abs, name string
	span                span
}

// shown is what a reading gave.
type shown struct {
	text, detail string
	line         int
	images       []llm.Image
	// uncut are the lines of the file that were shown in full.
	uncut []lineRange
}

func (r reading) run(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
	info, err := locate.Stat(ctx, r.ws, r.abs)
	switch {
	case err != nil:
		return tool.Result{}, err
	case info.IsDir():
		return tool.Result{}, fmt.Errorf("%s is a folder. Read a file in it, or search it with Glob. It contains: %s", r.name, listing(r.ws, r.abs))
	case !info.Mode().IsRegular():
		return tool.Result{}, fmt.Errorf("%s is %s, and reading it might never end. Use Shell if you need its output", r.name, kindOf(info.Mode()))
	}
	file, err := open(r.abs)
	if err != nil {
		return tool.Result{}, locate.Explain(ctx, r.ws, r.abs, err)
	}
	defer file.Close()
	got, hash, err := r.show(ctx, file, info.Size())
	if errors.Is(err, textfile.ErrBinary) {
		return tool.Result{}, fmt.Errorf("%s is a binary file of %d bytes. To look into it, use Shell with a program that knows its format", r.name, info.Size())
	}
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", r.name, err)
	}
	r.mark(hash, got.uncut)
	view := event.ToolView{Kind: event.ReadView, Subject: r.name, Detail: got.detail, Files: []event.FileLink{{Path: r.name, Line: got.line}}}
	return tool.Result{Text: got.text, Images: got.images, IsFile: true, Keep: llm.Keep{Files: []string{r.name}}, View: view}, nil
}

func (r reading) mark(hash string, uncut []lineRange) {
	r.marking.Lock()
	defer r.marking.Unlock()
	covered, _ := coverageOf(r.seen, r.abs)
	if covered.hash != hash {
		covered = unreadVersion(hash)
	}
	r.seen.Mark(r.abs, covered.with(uncut).String())
}

func (r reading) show(ctx context.Context, file *os.File, size int64) (got shown, hash string, err error) {
	head := make([]byte, headSize)
	n, _ := file.ReadAt(head, 0) // an error comes again with the full read
	show, limit := r.formatOf(head[:n]), int64(maxFile)
	if show == nil {
		if show, limit = r.showText, maxLoaded; size > limit {
			got, err = r.showStream(ctx, file)
			return got, unhashed, err
		}
	}
	data, err := readAll(file, size, limit)
	if err == nil {
		got, err = show(ctx, data)
	}
	return got, hashOf(data), err
}

// formatOf returns the way to show a file that is not plain text, or nil.
func (r reading) formatOf(head []byte) func(context.Context, []byte) (shown, error) {
	extension := strings.ToLower(filepath.Ext(r.abs))
	switch {
	case picture.Is(head):
		return showImage
	case bytes.HasPrefix(head, []byte("%PDF-")), extension == ".pdf" && bytes.Contains(head, []byte("%PDF-")):
		return r.showPDF
	case isNotebook(r.abs) && len(head) > 0:
		return r.showNotebook
	}
	return nil
}

// readAll does not trust size, since a file may grow, or report none.
func readAll(file *os.File, size, limit int64) ([]byte, error) {
	var data bytes.Buffer
	if size <= limit {
		data.Grow(int(size) + bytes.MinRead)
		read, err := data.ReadFrom(io.LimitReader(file, limit+1))
		if read <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("the file is over the limit of %d MB. Use Shell to work on it", limit>>20)
}

func showImage(_ context.Context, data []byte) (shown, error) {
	fitted, err := picture.Fit(data)
	detail := fmt.Sprintf("%dx%d", fitted.Original.X, fitted.Original.Y)
	text := "An image of " + detail + " pixels"
	if fitted.Sent != fitted.Original {
		text += fmt.Sprintf(", shown at %dx%d", fitted.Sent.X, fitted.Sent.Y)
	}
	return shown{text: text + ".", detail: detail, images: []llm.Image{fitted.Image}}, err
}

func listing(ws *workspace.Workspace, dir string) string {
	entries, _ := os.ReadDir(dir)
	hiding := ws.HidingRules()
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		return hiding.Hidden(filepath.Join(dir, entry.Name()), entry.IsDir())
	})
	if len(entries) == 0 {
		return "nothing that can be read"
	}
	var names []string
	for _, entry := range entries[:min(len(entries), maxListed)] {
		if entry.IsDir() {
			names = append(names, entry.Name()+"/")
		} else {
			names = append(names, entry.Name())
		}
	}
	if len(entries) > maxListed {
		names = append(names, fmt.Sprintf("and %d more", len(entries)-maxListed))
	}
	return strings.Join(names, ", ")
}
