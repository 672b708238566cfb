package web

import (
	"cmp"
	"context"

	"bottega/backend/internal/review/reviewapi"

	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/review"
	"bottega/backend/internal/tools/files"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/tools/files/picture"
	"bottega/backend/internal/web"
	"bottega/backend/internal/workspace"
)

const (
	drawTimeout    = 5 * time.Minute
	maxDescription = 32_000
	maxNameWords   = 5
	maxNameWord    = 20
)

var formats = map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}

//go:embed generate_image.md
var imageDescription string

type imageArgs struct {
	Description string `json:"description"`
	Filename    string `json:"filename,omitempty" jsonschema:"A .png, .jpg or .webp path."`
}

// ImageModel is the model that draws.
type ImageModel struct {
	BaseURL string
	Draw    func(ctx context.Context, description, format string) (openai.Drawing, error)
}

type drawing struct {
	ws      *workspace.Workspace
	writer  files.Writer
	network web.Network
	model   ImageModel
	// wanted is the requested path, and judged is the unused path that the gate checked.
	wanted, judged, description string
}

// GenerateImage is the tool that draws an image and saves it through review.
func GenerateImage(ws *workspace.Workspace, writer files.Writer, network web.Network, find func() (ImageModel, error)) tool.Tool {
	return tool.Define("GenerateImage", imageDescription, func(args imageArgs) (_ tool.Call, err error) {
		d := drawing{ws: ws, writer: writer, network: network, description: strings.TrimSpace(args.Description)}
		if d.description == "" || len(d.description) > maxDescription {
			return tool.Call{}, fmt.Errorf("the description must have 1 to %d characters. Say what the image shows", maxDescription)
		}
		if d.wanted, err = imagePath(ws, args); err != nil {
			return tool.Call{}, err
		}
		if d.judged, err = freePath(d.wanted); err != nil {
			return tool.Call{}, err
		}
		if d.model, err = find(); err != nil {
			return tool.Call{}, err
		}
		effects := tool.Effects{Writes: []string{d.judged}, Web: serviceUse(d.model.BaseURL, "generates an image with", d.description)}
		return tool.Metered(tool.Call{Effects: effects, View: d.view(d.judged), Run: d.run}), nil
	})
}

func (d drawing) view(path string) event.ToolView {
	return event.ToolView{Kind: event.ImageView, Subject: locate.Name(d.ws, path), Detail: clip.Line(d.description, excerptSize)}
}

func imagePath(ws *workspace.Workspace, args imageArgs) (string, error) {
	name := cmp.Or(strings.TrimSpace(args.Filename), "assets/")
	if strings.HasSuffix(name, "/") {
		name += nameFor(args.Description)
	}
	if extension := filepath.Ext(name); extension == "" {
		name += ".png"
	} else if formats[strings.ToLower(extension)] == "" {
		return "", fmt.Errorf("an image cannot be saved as %s. Give a filename that ends in .png, .jpg or .webp", extension)
	}
	return ws.ResolveEntry(locate.Meant(ws, name))
}

func nameFor(description string) string {
	words := strings.FieldsFunc(strings.ToLower(description), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = words[:min(len(words), maxNameWords)]
	for n, word := range words {
		words[n] = web.Head(word, maxNameWord)
	}
	return cmp.Or(strings.Join(words, "-"), "image")
}

// freePath numbers a path until nothing is there, not even a link.
func freePath(wanted string) (string, error) {
	extension := filepath.Ext(wanted)
	for n, path := 2, wanted; ; n++ {
		if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
			return path, nil
		} else if err != nil {
			return "", fmt.Errorf("an image cannot be saved there (%w). Give another filename", err)
		}
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), n, extension)
	}
}

func (d drawing) run(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
	extension := filepath.Ext(d.wanted)
	data, err := d.draw(ctx, formats[strings.ToLower(extension)])
	if err != nil {
		return tool.Result{}, err
	}
	thumbnail, err := picture.Thumbnail(data)
	if err != nil {
		return tool.Result{}, errors.New("the provider sent something that is not an image, so nothing was saved. Try again, or tell the user")
	}
	named := d.wanted
	if format := strings.TrimPrefix(http.DetectContentType(data), "image/"); format != formats[strings.ToLower(extension)] {
		named = strings.TrimSuffix(named, extension) + "." + format
	}
	path, err := freePath(named)
	if err == nil && path != d.judged {
		err = tool.PermitOf(ctx)(ctx, tool.Effects{Writes: []string{path}})
	}
	if err == nil {
		err = d.writer.Write(ctx, []review.Edit{{Path: path, Create: true, After: data}})
	}
	if err != nil {
		return tool.Result{}, fmt.Errorf("the image was generated but not saved: %w", err)
	}
	view := d.view(path)
	view.Pictures, view.Files = []string{thumbnail}, []event.FileLink{{Path: view.Subject, Status: reviewapi.FileAdded}}
	text := "Saved the image as " + view.Subject
	if path != named {
		text += fmt.Sprintf(", since %s exists", locate.Name(d.ws, named))
	}
	return tool.Result{Text: text + ". The user sees it in the chat; Read it if you need to see it too.", View: view}, nil
}

func (d drawing) draw(ctx context.Context, format string) ([]byte, error) {
	limited, cancel := context.WithTimeoutCause(ctx, drawTimeout, fmt.Errorf("no image was returned within %v. Try again", drawTimeout))
	defer cancel()
	drawn, err := d.model.Draw(limited, d.description, format)
	if err != nil || len(drawn.Data) > 0 {
		return drawn.Data, cmp.Or(context.Cause(limited), err)
	}
	u, err := web.ParseURL(drawn.URL)
	if err != nil {
		return nil, errors.New("the provider gave the image at an address that is not on the web. Tell the user")
	}
	response, err := d.network.Fetch(ctx, u, tool.PermitOf(ctx).Visits("downloads the image from"))
	return response.Body, err
}
