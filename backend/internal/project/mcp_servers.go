package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"bottega/backend/fault"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/mcp"
)

// servers are the project's MCP servers as its chats use them. With no user connected, they start with the first message.
type servers struct {
	set *mcp.Set
	// stopFollowing is nil until followFiles has been called.
	stopFollowing func()
	// known holds, by chat and then by server, the names of the tools that there were when the chat last used that server.
	mu    sync.Mutex
	known map[string]map[string]string
	// added are the servers of AddMcpServers.
	addedMu sync.Mutex
	added   []mcp.Entry
}

func (s *servers) Servers() *mcp.Set { return s.set }

func (s *servers) Use(chat, server string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known[chat] == nil {
		s.known[chat] = map[string]string{}
	}
	if s.known[chat][server] == "" {
		s.known[chat][server] = s.set.Tools(server)
	}
}

func (s *servers) Reminders(chat string) (reminders []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for server, known := range s.known[chat] {
		if tools := s.set.Tools(server); tools != known && tools != "" {
			s.known[chat][server] = tools
			reminders = append(reminders, fmt.Sprintf("The MCP server %q has changed its tools. Its folder has the current list.", server))
		}
	}
	return reminders
}

func (s *servers) Forget(chat string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.known, chat)
}

func (s *servers) close() {
	if s.stopFollowing != nil {
		s.stopFollowing()
	}
	s.set.Close()
}

// mcpSettle lets an editor finish saving, so that a file that is empty for a moment stops no server.
const mcpSettle = 100 * time.Millisecond

// followFiles starts the servers in the background, and watches their definitions. Calling note reloads the definitions.
func (s *servers) followFiles(in *checkout.Checkout) (note func()) {
	changed, closing, ended := make(chan struct{}, 1), make(chan struct{}), make(chan struct{})
	note = func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	in.Watcher().Subscribe(func(paths []string) {
		if paths == nil || slices.ContainsFunc(paths, func(path string) bool {
			return path == "." || path == ".mcp.json" || strings.HasPrefix(path, ".cursor") || strings.HasPrefix(path, ".claude/settings")
		}) {
			note()
		}
	})
	s.stopFollowing = func() { close(closing); <-ended }
	go func() {
		defer close(ended)
		defer fault.Survive("watching the MCP definitions")
		s.reloadUntil(in.Files().Root(), closing, changed, note)
	}()
	return note
}

// reloadUntil watches both .cursor folders itself: the user's lies outside the workspace, and git may ignore the other.
// Without a watcher, the definitions are still read for each message and each call.
func (s *servers) reloadUntil(root string, closing, changed <-chan struct{}, note func()) {
	home, _ := os.UserHomeDir()
	watcher, err := fsnotify.NewWatcher()
	var events <-chan fsnotify.Event
	var failures <-chan error
	if err == nil {
		defer watcher.Close()
		events, failures = watcher.Events, watcher.Errors
	}
	for due := time.After(0); ; {
		select {
		case <-closing:
			return
		case <-failures: //nolint:errcheck // rereading the files covers any missed events
			note()
		case e := <-events:
			if name := filepath.Base(e.Name); name == "mcp.json" || name == ".cursor" {
				note()
			}
		case <-changed:
			due = time.After(mcpSettle)
		case <-due:
			if watcher != nil {
				_ = watcher.Add(filepath.Join(root, ".cursor")) // either may not exist
				_ = watcher.Add(filepath.Join(home, ".cursor"))
			}
			s.set.Reload()
		}
	}
}
