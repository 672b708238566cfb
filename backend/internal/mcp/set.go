// Package mcp runs a workspace's Model Context Protocol servers, and describes what they offer in files.
package mcp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/config/mcpfile"
)

// Entry is a server as it is defined.
type Entry struct {
	mcpfile.Server
	Source event.McpSource
	// Dir is the folder from which its relative paths are taken.
	Dir string
	// Held is what keeps it from starting, if anything. Why explains that, with the next step.
	Held event.McpState
	Why  string
}

// Grants stores OAuth tokens by server address.
type Grants interface {
	McpGrant(address string) (string, error)
	SetMcpGrant(address, grant string) error
}

// Options say how to run the servers.
type Options struct {
	// Root is the workspace, and Dir the folder for descriptors.
	Root, Dir string
	Version   string
	// Entries reads the definitions as they are now, with each name once.
	Entries     func() (entries []Entry, problems []string)
	Environment func(context.Context) ([]string, error)
	Grants      Grants
	// Publish is told of changes. It must be quick, and must not call the Set.
	Publish func(event.Event)
}

// Set is the servers that a workspace's chats share. It is safe for concurrent use.
type Set struct {
	Options
	lifetime context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
	// reloading keeps an older reading of the definitions from being applied after a newer one.
	reloading sync.Mutex
	loaded    bool

	mu       sync.Mutex
	servers  []*server
	problems []string
}

// NewSet starts nothing until the first Reload.
func NewSet(options Options) *Set {
	s := &Set{Options: options}
	s.lifetime, s.cancel = context.WithCancel(context.Background())
	return s
}

// Reload starts and stops servers to match the definitions. It waits for none.
func (s *Set) Reload() { s.reload(func(*server) bool { return false }) }

// Restart ends a server, and starts it again.
func (s *Set) Restart(name string) error {
	_, err := s.find(name)
	s.reload(func(v *server) bool { return v.Name == name })
	return err
}

func (s *Set) reload(restart func(*server) bool) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	if s.lifetime.Err() != nil {
		return
	}
	entries, problems := s.Entries()
	old := s.list()
	servers := make([]*server, len(entries))
	for n, entry := range entries {
		if servers[n] = named(old, entry.Name); servers[n] == nil || restart(servers[n]) || !reflect.DeepEqual(servers[n].Entry, entry) {
			servers[n] = s.start(entry, servers[n])
		}
	}
	for _, v := range old {
		if !slices.Contains(servers, v) {
			v.stop()
		}
	}
	s.mu.Lock()
	changed := !slices.Equal(s.servers, servers) || !slices.Equal(s.problems, problems)
	s.servers, s.problems = servers, problems
	s.mu.Unlock()
	if changed || !s.loaded {
		s.loaded = true
		s.prune(servers)
		s.Publish(event.Event{Type: event.McpChanged})
	}
}

// prune leaves a folder for each server that may run, and for no other.
func (s *Set) prune(servers []*server) {
	kept := map[string]bool{resultsFolder: true}
	for _, v := range servers {
		if v.Held == "" {
			kept[filepath.Base(v.folder)] = true
			_ = os.MkdirAll(v.folder, 0o700) // an error is logged when the descriptors are written
		}
	}
	folders, _ := os.ReadDir(s.Dir)
	for _, folder := range folders {
		if !kept[folder.Name()] {
			_ = os.RemoveAll(filepath.Join(s.Dir, folder.Name())) // the next change tries again
		}
	}
}

func (s *Set) list() []*server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.servers
}

func named(servers []*server, name string) *server {
	if at := slices.IndexFunc(servers, func(v *server) bool { return v.Name == name }); at >= 0 {
		return servers[at]
	}
	return nil
}

// find also knows a server by the name of its folder.
func (s *Set) find(name string) (*server, error) {
	servers := s.list()
	if v := named(servers, name); v != nil {
		return v, nil
	}
	var names []string
	for _, v := range servers {
		if filepath.Base(v.folder) == name {
			return v, nil
		}
		names = append(names, v.Name)
	}
	s.mu.Lock()
	next := slices.Clone(s.problems)
	s.mu.Unlock()
	if len(names) > 0 {
		next = append(next, "Use one of: "+strings.Join(names, ", "))
	} else if len(next) == 0 {
		next = append(next, "None is set up; the user can add one in Settings, under MCP, or in .cursor/mcp.json")
	}
	return nil, fmt.Errorf("there is no MCP server named %q. %s", name, strings.Join(next, ". "))
}

// Close ends every server, and waits for that.
func (s *Set) Close() {
	s.reloading.Lock()
	s.cancel()
	s.reloading.Unlock()
	s.running.Wait()
}

// safely makes a panic an error, so that no server can end the app.
func safely(work func() error) error { return fault.Catch("the MCP client", work) }
