// Package local is for working with no key: it finds model servers on this computer, and
// downloads open models and runs them with llama-server.
package local

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/llm/local/hub"
)

var errClosed = errors.New("the app is closing")

// Library is a folder of models, with their downloads and at most one running server.
type Library struct {
	dir      string
	hub      hub.Hub
	launcher Launcher
	catalog  []offer
	// defaults are variables rather than flags, so that the user's own values win.
	defaults []string

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu        sync.Mutex
	downloads map[string]*download
	server    *server
	failures  map[string]failure
}

type failure struct{ problem, log string }

type download struct {
	cancel         context.CancelFunc
	done           chan struct{}
	size, received int64
}

// NewLibrary touches neither the disk nor the network. The caller must call Close.
func NewLibrary(dir string, source hub.Hub, launcher Launcher) *Library {
	l := &Library{dir: dir, hub: source, launcher: launcher, downloads: map[string]*download{}, failures: map[string]failure{}}
	l.catalog, l.defaults = catalog, []string{"LLAMA_ARG_CTX_SIZE=32768"}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// NewPredictionLibrary is NewLibrary for the models that suggest edits. Its server reuses a cached prompt whose parts have moved.
func NewPredictionLibrary(dir string, source hub.Hub, launcher Launcher) *Library {
	l := NewLibrary(dir, source, launcher)
	l.catalog, l.defaults = predictionCatalog, []string{"LLAMA_ARG_CTX_SIZE=8192", "LLAMA_ARG_CACHE_REUSE=256"}
	return l
}

// Close pauses the downloads and ends the server, and waits for both.
func (l *Library) Close() {
	l.mu.Lock()
	l.cancel()
	l.mu.Unlock()
	l.workers.Wait()
}

func (l *Library) path(id string) string { return filepath.Join(l.dir, id+extension) }

// Status describes every model as it is now.
func (l *Library) Status() event.LocalLibrary {
	status := event.LocalLibrary{Installed: l.launcher.Installed(), Folder: l.dir}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.offers() {
		status.Models = append(status.Models, l.describe(o))
	}
	return status
}

func (l *Library) describe(o offer) event.LocalModel {
	failed := l.failures[o.id]
	model := event.LocalModel{ID: o.id, Name: o.name, Summary: o.summary, Size: o.size, Problem: failed.problem, Log: failed.log}
	if o.repository != "" {
		model.Page = l.hub.Page(o.repository)
	}
	size, exists := fileSize(l.path(o.id))
	if exists {
		model.Size = size
	}
	switch d := l.downloads[o.id]; {
	case l.serves(o.id) && l.server.isHealthy():
		model.State, model.BaseURL = event.LocalRunning, l.server.baseURL()
	case l.serves(o.id):
		model.State = event.LocalStarting
	case d != nil:
		model.State, model.Size, model.Received = event.LocalDownloading, d.size, d.received
	case exists:
		model.State = event.LocalReady
	default:
		model.State, model.Received = event.LocalAbsent, hub.Received(l.path(o.id))
	}
	return model
}

func (l *Library) serves(id string) bool { return l.server != nil && l.server.model == id }

func (l *Library) fromCatalog(id string) (offer, error) {
	at := slices.IndexFunc(l.catalog, func(o offer) bool { return o.id == id })
	if at < 0 {
		return offer{}, fmt.Errorf("%q is not one of the models that Bottega downloads", id)
	}
	return l.catalog[at], nil
}

// Download begins or resumes a model's download in the background. Status tells how it goes.
func (l *Library) Download(id string) error {
	o, err := l.fromCatalog(id)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() != nil {
		return errClosed
	}
	if _, exists := fileSize(l.path(id)); exists || l.downloads[id] != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(l.ctx)
	d := &download{cancel: cancel, done: make(chan struct{}), size: o.size, received: hub.Received(l.path(id))}
	l.downloads[id] = d
	delete(l.failures, id)
	l.workers.Go(func() {
		defer close(d.done)
		defer cancel()
		err := fault.Catch("the download", func() error { return l.fetch(ctx, o, d) })
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.downloads, id)
		if err != nil && ctx.Err() == nil {
			l.failures[id] = failure{problem: err.Error()}
		}
	})
	return nil
}

func (l *Library) fetch(ctx context.Context, o offer, d *download) error {
	file, err := l.hub.Find(ctx, o.repository, o.id+extension)
	if err != nil {
		return err
	}
	return file.Download(ctx, l.path(o.id), func(received int64) {
		l.mu.Lock()
		defer l.mu.Unlock()
		d.size, d.received = file.Size, received
	})
}

// Pause stops a download, and keeps the partial file.
func (l *Library) Pause(id string) {
	l.mu.Lock()
	d := l.downloads[id]
	l.mu.Unlock()
	if d != nil {
		d.cancel()
		<-d.done
	}
}

// Remove deletes a downloaded or partly downloaded model. It refuses the user's own files.
func (l *Library) Remove(id string) error {
	if _, err := l.fromCatalog(id); err != nil {
		return err
	}
	l.Pause(id)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.serves(id) {
		return errors.New("the model is running; stop it first")
	}
	delete(l.failures, id)
	return hub.Remove(l.path(id))
}
