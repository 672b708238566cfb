package checkout

import (
	"context"
	"errors"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/index"
	"bottega/backend/internal/search/searchapi"
)

var (
	errIndexOff   = errors.New("semantic search is turned off in Settings, under Index")
	errIndexBroad = errors.New("a home folder or a whole disk is not indexed; open a project's own folder")
	errIndexShut  = errors.New("the folder has been closed")
)

// Index is the service for semantic search. It opens the index on first use.
type Index struct {
	*parts
	mu       sync.Mutex
	open     *index.Index
	settings setting.Embedding // the settings that open was created with
	wanted   bool
	closed   bool
}

func (i *Index) drop() {
	if i.open != nil {
		i.open.Close()
		i.open = nil
	}
}

// currentIndex returns the index for the current settings. It is nil until first use.
func (i *Index) currentIndex(want bool) (*index.Index, error) {
	settings, err := i.project.Home.Config.Embedding()
	i.mu.Lock()
	defer i.mu.Unlock()
	if want && !i.wanted && i.watcher != nil {
		i.watcher.Subscribe(i.changed)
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
	case i.files.Broad():
		return nil, errIndexBroad
	case i.wanted && (i.open == nil || settings != i.settings):
		i.drop()
		i.open, i.settings = index.Open(i.indexOptions(settings)), settings
	}
	return i.open, nil
}

func (i *Index) changed(paths []string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.open != nil {
		i.open.Changed(paths)
	}
}

func (i *Index) indexOptions(settings setting.Embedding) index.Options {
	options := index.Options{
		Workspace: i.files, Dir: filepath.Join(i.dataDir, "index"), Shared: filepath.Join(i.project.DataDir, "index"), Private: i.project.Home.Config.Dirs(),
	}
	if i.watcher != nil {
		options.Settle = i.watcher.Sync
	}
	options.OnStatus = func() { i.notify(event.IndexChanged) }
	if settings.Model == setting.NoEmbeddingModel {
		return options
	}
	options.OpenModel = func(ctx context.Context, progress func(received, size int64)) (embed.Model, error) {
		if i.project.Bus.Attended() {
			defer debug.FreeOSMemory() // loading a tokenizer leaves megabytes of garbage, and an idle window never runs the collector
		}
		if settings.BaseURL == "" {
			library := embed.LibraryFromEnvironment()
			library.Progress = progress
			return library.Open(ctx, settings.Model)
		}
		key, err := i.project.Home.Config.Key(settings.BaseURL, settings.BaseURL == i.project.Home.Config.Settings().BaseURL)
		if err != nil {
			return nil, err
		}
		return embed.OpenEndpoint(ctx, provider.Endpoint(config.ProviderAt(i.project.Home.Config.Settings(), settings.BaseURL), key), settings.Model)
	}
	return options
}

func (i *Index) searchIndex(ctx context.Context, request index.Request) (searchapi.Passages, error) {
	if err := errors.Join(request.Check(), i.files.Check()); err != nil {
		return searchapi.Passages{}, err
	}
	open, err := i.currentIndex(true)
	if err != nil {
		return searchapi.Passages{}, err
	}
	return open.Search(ctx, request)
}

// SearchByMeaning returns the passages that best match a query.
// It waits up to patience for indexing, or until it is complete if patience is 0.
func (i *Index) SearchByMeaning(ctx context.Context, query string, limit int, patience time.Duration) (searchapi.Passages, error) {
	return i.searchIndex(ctx, index.Request{Query: query, Limit: limit, Patience: patience})
}

// StartIndex builds the index and keeps it up to date in the background, unless indexing is off.
func (i *Index) StartIndex() searchapi.IndexStatus { return i.indexStatus(true) }

// IndexStatus describes the index, and starts nothing.
func (i *Index) IndexStatus() searchapi.IndexStatus { return i.indexStatus(false) }

func (i *Index) indexStatus(want bool) searchapi.IndexStatus {
	open, err := i.currentIndex(want)
	if err != nil {
		return searchapi.IndexStatus{State: searchapi.IndexOff, Problem: err.Error()}
	}
	if open == nil {
		return searchapi.IndexStatus{State: searchapi.IndexWaiting}
	}
	status := open.Status()
	i.mu.Lock()
	defer i.mu.Unlock()
	status.Spare = i.settings.Model == "" && status.Model == embed.SpareModel
	return status
}

// RebuildIndex discards the index, and builds it again in the background.
func (i *Index) RebuildIndex() error {
	open, err := i.currentIndex(true)
	if err == nil {
		open.Rebuild()
	}
	return err
}

func (i *Index) close() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.closed = true
	i.drop()
}
