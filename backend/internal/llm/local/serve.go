package local

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bottega/backend/fault"
	"bottega/backend/internal/config/jsonfile"
)

// errStopped means that a model was stopped, or another chosen, before it had loaded.
var errStopped = errors.New("the model was stopped while it was loading")

// memory is the state kept between runs of the app.
type memory struct {
	Port int `json:"port"`
	// Model is empty once the user has stopped the server.
	Model string `json:"model"`
}

func (l *Library) memoryFile() jsonfile.File {
	return jsonfile.File(filepath.Join(l.dir, "server.json"))
}

func (l *Library) recall() memory {
	var stored memory
	_ = l.memoryFile().Read(&stored) // without it, the server merely gets a new port
	return stored
}

func (l *Library) remember(members map[string]any) {
	_ = l.memoryFile().Update(new(memory), func() map[string]any { return members }) // as in recall
}

// LeftRunning names the model that ran when the app last closed, if any, and where it was served.
func (l *Library) LeftRunning() (id, baseURL string) {
	stored := l.recall()
	return stored.Model, baseURLOf(stored.Port)
}

// Start serves a model in place of any other, and returns its base URL once it is ready for requests.
func (l *Library) Start(id string) (baseURL string, err error) {
	if _, exists := fileSize(l.path(id)); !exists || !slices.ContainsFunc(l.offers(), func(o offer) bool { return o.id == id }) {
		return "", fmt.Errorf("there is no model %q in %s; download it first", id, l.dir)
	}
	s, err := l.ensureServer(id)
	if err != nil {
		return "", err
	}
	select {
	case <-s.healthy:
		return s.baseURL(), nil
	case <-s.done:
		return "", s.err
	}
}

func (l *Library) ensureServer(id string) (*server, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() != nil {
		return nil, errClosed
	}
	if l.serves(id) && l.server.ctx.Err() == nil {
		return l.server, nil
	}
	s := &server{model: id, defaults: l.defaults, file: l.path(id), log: filepath.Join(l.dir, "server.log"), healthy: make(chan struct{}), done: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancel(l.ctx)
	previous := l.server
	l.server = s
	delete(l.failures, id)
	l.workers.Go(func() {
		previous.stop() // its memory and its port are needed
		l.supervise(s)
	})
	return s, nil
}

func (l *Library) supervise(s *server) {
	defer close(s.done)
	defer s.cancel()
	s.err = fault.Catch("running the server", func() error {
		return s.run(l.launcher, l.recall().Port, func() { l.remember(map[string]any{"port": s.port, "model": s.model}) })
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.server == s {
		l.server = nil
	}
	if !errors.Is(s.err, errStopped) {
		l.failures[s.model] = failure{problem: s.err.Error(), log: s.logTail()}
	}
}

// Stop ends the server, and waits for that.
func (l *Library) Stop() {
	l.mu.Lock()
	s := l.server
	l.mu.Unlock()
	if s != nil {
		s.stop()
		l.remember(map[string]any{"model": ""})
	}
}
