package checkout

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/web"
)

// Preview is the service for the Preview tab. In each method, agent is the chat of a subagent whose browser is meant,
// or empty for the user's own.
type Preview struct{ web webAccess }

// WatchPreview streams frames for NextPreview until ctx ends.
func (p *Preview) WatchPreview(ctx context.Context, agent string) {
	p.web.browsers.View(agent).Watch(ctx)
}

// NextPreview waits for what has changed since the update with that serial.
func (p *Preview) NextPreview(ctx context.Context, agent string, seen int) (event.PreviewUpdate, error) {
	return p.web.browsers.View(agent).Next(ctx, seen)
}

// ResizePreview sets the viewport of the user's own browser.
func (p *Preview) ResizePreview(size event.PreviewSize) { p.web.browsers.View("").Resize(size) }

// OpenPreview goes to an address, and starts the browser if it is not running.
func (p *Preview) OpenPreview(ctx context.Context, agent, address string) error {
	return p.web.browsers.View(agent).Open(ctx, address)
}

// MovePreview goes back or forward, reloads, or closes a popup.
func (p *Preview) MovePreview(ctx context.Context, agent string, move event.PreviewMove) error {
	return p.web.browsers.View(agent).Move(ctx, move)
}

// SendToPreview passes on the user's mouse, keys and answers.
func (p *Preview) SendToPreview(ctx context.Context, agent string, inputs []event.PreviewInput) error {
	return p.web.browsers.View(agent).Input(ctx, inputs)
}

// AllowInPreview lets the page reach a site that was blocked.
func (p *Preview) AllowInPreview(ctx context.Context, agent, site string) error {
	return p.web.browsers.View(agent).Allow(ctx, site)
}

// TakeOverPreview gives the user a subagent's browser until ctx ends.
func (p *Preview) TakeOverPreview(ctx context.Context, agent string) error {
	return p.web.browsers.View(agent).TakeOver(ctx)
}

// ClosePreview ends the user's own browser.
func (p *Preview) ClosePreview() { p.web.browsers.View("").End() }

// PreviewTargetAt finds the element that a pick at a point would take.
func (p *Preview) PreviewTargetAt(ctx context.Context, agent string, point event.PreviewBox) (event.PreviewTarget, error) {
	return p.web.browsers.View(agent).Target(ctx, point)
}

// PickInPreview stores the picture and the description of the element at a point, or of a region, for a message to carry.
func (p *Preview) PickInPreview(ctx context.Context, agent string, box event.PreviewBox) ([]event.Upload, error) {
	view := p.web.browsers.View(agent)
	picked, err := view.Pick(ctx, box)
	if err != nil {
		return nil, err
	}
	// The name appears outside the quoted text, so it must contain nothing that the page controls.
	name, lead := "element", "The user picked this element in the running app."
	if box.Width > 0 && box.Height > 0 {
		name, lead = "region", fmt.Sprintf("The user picked a region of %.0f by %.0f at %.0f, %.0f in the running app. This element contains it.", box.Width, box.Height, box.X, box.Y)
	} else if regexp.MustCompile(`^[a-z][a-z0-9]{0,11}$`).MatchString(picked.Tag) {
		name = picked.Tag
	}
	textName := name + ".html"
	if file := p.sourceFile(ctx, picked.File); file != "" {
		picked.File, textName = file, name+" in "+picked.Place(path.Base(file))
	}
	text := fmt.Sprintf("URL: %s\nViewport: %d by %d\n%s", picked.Address, picked.Viewport.X, picked.Viewport.Y, picked.Description)
	described, err := p.web.project.Uploads.Upload(textName, []byte(lead+"\n"+quoteAsText(view.Conceal(text))))
	if err != nil || picked.Picture == nil {
		return []event.Upload{described}, err
	}
	picture, err := p.web.project.Uploads.Upload(name+".png", picked.Picture)
	return []event.Upload{picture, described}, err
}

// quoteAsText removes the one character that would make an upload count as binary.
func quoteAsText(text string) string { return web.Quote(strings.ReplaceAll(text, "\x00", "")) }

// sourceFile finds the checkout's file that a page names by its full path, or by its path from the dev server's root.
// It returns "" unless there is just one.
func (p *Preview) sourceFile(ctx context.Context, named string) string {
	named = strings.TrimPrefix(filepath.ToSlash(named), "/@fs")
	if rel, inside := p.web.files.Rel(filepath.FromSlash(named)); inside && filepath.IsAbs(named) {
		named = rel
	}
	named = strings.TrimPrefix(path.Clean("/"+named), "/")
	paths, _ := p.web.list.Paths(ctx) // after an error, the path that the page reported is used
	var found []string
	for _, file := range paths {
		if file == named {
			return file
		} else if strings.HasSuffix(file, "/"+named) {
			found = append(found, file)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// AttachPreviewErrors stores the page's errors for a message to carry, and starts their count again.
func (p *Preview) AttachPreviewErrors(agent string) (event.Upload, error) {
	text, err := p.web.browsers.View(agent).TakeErrors()
	if err != nil {
		return event.Upload{}, err
	}
	return p.web.project.Uploads.Upload("Errors in the preview", []byte(quoteAsText(text)))
}
