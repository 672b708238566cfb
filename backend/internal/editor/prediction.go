package editor

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/editor/predict"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/textfile"
)

// maxNeighbour is the largest file on disk that is searched for a repeat, or quoted to a model.
const maxNeighbour = 256 << 10

// PredictionOptions are what predictions need of their checkout.
type PredictionOptions struct {
	Open     *Open
	Settings func() setting.Prediction
	// Paths lists the workspace's files.
	Paths func(context.Context) ([]string, error)
	// Sendable tells whether a model may see a file.
	Sendable func(path string) bool
	Servers  PredictionServers
	Models   ModelSource
}

// PredictionServers are the language servers.
type PredictionServers interface {
	Problems() lspapi.Problems
	Definition(ctx context.Context, path string, at lspapi.Position) (lspapi.Locations, error)
}

// Predictions is the service that suggests the user's next edit.
type Predictions struct {
	options         PredictionOptions
	gatheredContext gatheredContext
	model           predictionModel

	mu sync.Mutex
	// repeat is the last that was suggested, and repeatID its ID.
	repeat   predict.Suggestion
	repeatID int
}

// NewPredictions makes the service.
func NewPredictions(options PredictionOptions) *Predictions {
	return &Predictions{options: options, model: predictionModel{source: options.Models}}
}

// Settle waits until the cost of each request has been stored. It is not a method, so that it is not exposed to the page.
func Settle(p *Predictions) {
	p.model.mu.Lock()
	defer p.model.mu.Unlock()
	p.model.charging.Wait()
}

// isOffFor knows a kind of file by its extension, or by its name if it has none.
func isOffFor(settings setting.Prediction, name string) bool {
	return settings.Off || slices.ContainsFunc(settings.OffFor, func(kind string) bool {
		return strings.EqualFold(kind, path.Ext(name)) || strings.EqualFold(kind, path.Base(name))
	})
}

// Predict suggests a repeat of the user's last edit, or else asks the model, if there is one.
func (p *Predictions) Predict(ctx context.Context, place editorapi.PredictionPlace) (editorapi.Predicted, error) {
	settings, open := p.options.Settings(), p.options.Open
	text, err := open.text(place.Path, place.Revision)
	if err != nil || isOffFor(settings, place.Path) {
		return editorapi.Predicted{}, err
	}
	cursor := protocol.Offset(text, lspapi.Position{Line: place.Line, Column: place.Column})
	open.mu.Lock()
	repeats, edits := open.history.Repeats(), open.history.Edits()
	open.mu.Unlock()
	if repeat, found := repeats.Next(place.Path, text, cursor, p.neighbours(ctx, place)); found {
		suggestion := describe(repeat.Path, repeat.Source, repeat.Change)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.repeatID++
		p.repeat, suggestion.ID = repeat, p.repeatID
		return editorapi.Predicted{Suggestion: suggestion}, nil
	}
	if settings.Format == "" {
		return editorapi.Predicted{}, nil
	}
	known := map[string]bool{}
	sendable := func(name string) bool {
		if _, ok := known[name]; !ok {
			known[name] = !isOffFor(settings, name) && p.options.Sendable(name)
		}
		return known[name]
	}
	if !sendable(place.Path) {
		return editorapi.Predicted{}, nil
	}
	scene := p.scene(place, predict.Scene{Path: place.Path, Text: text, Cursor: cursor}, edits, sendable)
	change, err := p.model.ask(ctx, settings, scene, typingPause)
	switch {
	case ctx.Err() != nil:
		return editorapi.Predicted{}, ctx.Err()
	case err != nil:
		return editorapi.Predicted{Asked: true, Problem: err.Error()}, nil
	case change == nil:
		return editorapi.Predicted{Asked: true}, nil
	}
	return editorapi.Predicted{Asked: true, Suggestion: describe(place.Path, text, *change)}, nil
}

// DismissSuggestion keeps a repeat from coming back at that place.
func (p *Predictions) DismissSuggestion(id int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if open := p.options.Open; id != 0 && id == p.repeatID {
		open.mu.Lock()
		defer open.mu.Unlock()
		open.history.Dismiss(p.repeat)
	}
}

func (p *Predictions) neighbours(ctx context.Context, place editorapi.PredictionPlace) func(func(string, string) bool) {
	return func(yield func(name, text string) bool) {
		paths, _ := p.options.Paths(ctx) // without them, there is no suggestion
		for _, name := range predict.Neighbours(place.Path, place.Open, paths) {
			if ctx.Err() != nil || !yield(name, p.read(name)) {
				return
			}
		}
	}
}

// read returns a file's text as the editor has or would have it, or nothing.
func (p *Predictions) read(name string) string {
	open := p.options.Open
	open.mu.Lock()
	if d := open.byPath[name]; d != nil {
		defer open.mu.Unlock()
		return d.Text
	}
	open.mu.Unlock()
	abs := open.documents.options.Files.Abs(name)
	if info, err := os.Stat(abs); err != nil || !info.Mode().IsRegular() || info.Size() > maxNeighbour {
		return ""
	}
	data, _ := os.ReadFile(abs)
	text, _ := textfile.Plain(data)
	return string(text)
}

func positionOf(text string, at int) lspapi.Position {
	position := lspapi.Position{Line: 1 + strings.Count(text[:at], "\n"), Column: 1}
	for _, r := range text[strings.LastIndexByte(text[:at], '\n')+1 : at] {
		position.Column += utf16.RuneLen(r)
	}
	return position
}

func describe(name, text string, change predict.Change) *editorapi.SuggestedEdit {
	at := positionOf(text, change.From)
	return &editorapi.SuggestedEdit{Path: name, Line: at.Line, Column: at.Column, Old: text[change.From:change.To], Text: change.Text}
}
