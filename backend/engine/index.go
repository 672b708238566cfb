package engine

import (
	"context"
	"errors"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config"
	"bottega/backend/internal/llm/provider"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/index"
	"bottega/backend/internal/tools/search"
)

var (
	errIndexOff   = errors.New("semantic search is turned off under Settings, Index")
	errIndexBroad = errors.New("a home folder or a whole disk is not indexed; open a project's own folder")
	errIndexShut  = errors.New("the folder has been closed")
)

// indexing holds the search index, from when it is first wanted.
type indexing struct {
	mu       sync.Mutex
	open     *index.Index
	settings event.Embedding // those that open was made with
	wanted   bool
	closed   bool
}

func (w *Workspace) openIndex() {
	w.onClose(func() {
		w.index.mu.Lock()
		defer w.index.mu.Unlock()
		w.index.closed = true
		w.index.drop()
	})
}

func (i *indexing) drop() {
	if i.open != nil {
		i.open.Close()
		i.open = nil
	}
}

func (h chatHost) indexTools() []tool.Tool {
	return []tool.Tool{search.SemanticSearch(h.files, h.searchIndex)}
}

// currentIndex gives the index as the settings now describe it. It is nil until something has wanted it.
func (w *Workspace) currentIndex(want bool) (*index.Index, error) {
	settings, err := w.home.config.Embedding()
	i := &w.index
	i.mu.Lock()
	defer i.mu.Unlock()
	if want && !i.wanted && w.watcher != nil {
		w.watcher.Subscribe(i.changed)
	}
	i.wanted = i.wanted || want
	switch {
	case i.closed:
		return nil, errIndexShut
	case err != nil && i.open != nil: // the file is half edited
		return i.open, nil
	case err != nil:
		return nil, err
	case settings.Off:
		i.drop()
		return nil, errIndexOff
	case w.files.Broad():
		return nil, errIndexBroad
	case i.wanted && (i.open == nil || settings != i.settings):
		i.drop()
		i.open, i.settings = index.Open(w.indexOptions(settings)), settings
	}
	return i.open, nil
}

func (i *indexing) changed(paths []string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.open != nil {
		i.open.Changed(paths)
	}
}

func (w *Workspace) indexOptions(settings event.Embedding) index.Options {
	options := index.Options{Workspace: w.files, Dir: filepath.Join(w.dataDir, "index"), Private: w.home.config.Dirs()}
	if w.watcher != nil {
		options.Settle = w.watcher.Sync
	}
	if w.options.Purpose == ForWindow {
		options.OnStatus = w.indexChanged
	}
	if settings.Model == event.NoEmbeddingModel {
		return options
	}
	options.OpenModel = func(ctx context.Context, progress func(received, size int64)) (embed.Model, error) {
		if w.options.Purpose == ForWindow {
			defer debug.FreeOSMemory() // reading a tokenizer leaves megabytes behind, and an idle window never collects
		}
		if settings.BaseURL == "" {
			library := embed.LibraryFromEnvironment()
			library.Progress = progress
			return library.Open(ctx, settings.Model)
		}
		key, err := w.home.config.Key(settings.BaseURL, settings.BaseURL == w.home.config.Settings().BaseURL)
		if err != nil {
			return nil, err
		}
		return embed.OpenEndpoint(ctx, provider.Endpoint(config.ProviderAt(w.home.Settings(), settings.BaseURL), key), settings.Model)
	}
	return options
}

func (w *Workspace) indexChanged() { w.bus.publish(event.Event{Type: event.IndexChanged}) }

func (w *Workspace) searchIndex(ctx context.Context, request index.Request) (event.Passages, error) {
	if err := errors.Join(request.Check(), w.files.Check()); err != nil {
		return event.Passages{}, err
	}
	open, err := w.currentIndex(true)
	if err != nil {
		return event.Passages{}, err
	}
	return open.Search(ctx, request)
}

// CheckSearch says what is wrong with the arguments of a search by meaning.
func CheckSearch(query string, limit int) error {
	return index.Request{Query: query, Limit: limit}.Check()
}

// SearchByMeaning gives the passages that answer a query best. It waits for the index as long as
// patience allows, or with 0 until that is whole.
func (w *Workspace) SearchByMeaning(ctx context.Context, query string, limit int, patience time.Duration) (event.Passages, error) {
	return w.searchIndex(ctx, index.Request{Query: query, Limit: limit, Patience: patience})
}

// StartIndex has the index built and kept current in the background, unless it is off.
func (w *Workspace) StartIndex() event.IndexStatus { return w.indexStatus(true) }

// IndexStatus describes the index, and starts nothing.
func (w *Workspace) IndexStatus() event.IndexStatus { return w.indexStatus(false) }

func (w *Workspace) indexStatus(want bool) event.IndexStatus {
	open, err := w.currentIndex(want)
	if err != nil {
		return event.IndexStatus{State: event.IndexOff, Problem: err.Error()}
	}
	if open == nil {
		return event.IndexStatus{State: event.IndexWaiting}
	}
	status := open.Status()
	w.index.mu.Lock()
	defer w.index.mu.Unlock()
	status.Spare = w.index.settings.Model == "" && status.Model == embed.SpareModel
	return status
}

// RebuildIndex discards the index, and builds it again in the background.
func (w *Workspace) RebuildIndex() error {
	open, err := w.currentIndex(true)
	if err == nil {
		open.Rebuild()
	}
	return err
}

// Embedding says how search indexes are made.
func (h *Home) Embedding() (event.Embedding, error) { return h.config.Embedding() }

// SetEmbedding stores how search indexes are made. An open one follows when it is next asked anything.
func (h *Home) SetEmbedding(settings event.Embedding) error { return h.config.SetEmbedding(settings) }
