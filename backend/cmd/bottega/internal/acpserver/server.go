// Package acpserver serves Bottega's agent to an editor over the Agent Client Protocol. A session is a chat.
package acpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/engine"
	"bottega/backend/event"
)

// The error codes of JSON-RPC and of the protocol.
const (
	invalidParams = -32602
	internalError = -32603
	notFound      = -32002
)

// refuse puts the cause in the error's message, because that is what editors show.
func refuse(code int, format string, args ...any) error {
	return acp.NewRequestError(code, fmt.Sprintf(format, args...), nil)
}

// server is one client's connection.
type server struct {
	home    *engine.Home
	options engine.Options
	out     *output
	client  *acp.AgentSideConnection
	// takesNotices is set if the client supports notices.
	takesNotices atomic.Bool
	// sessions holds each *session by its id.
	sessions sync.Map

	mu sync.Mutex
	// folders are the open workspaces, by path. It is nil once they have been closed.
	folders map[string]*engine.Workspace
}

// Serve answers until in closes or ctx ends, and then ends all that it has started.
func Serve(ctx context.Context, home *engine.Home, options engine.Options, in io.Reader, out io.Writer) error {
	s := &server{home: home, options: options, out: &output{Writer: out}, folders: map[string]*engine.Workspace{}}
	s.options.Purpose, s.options.OnEvent = engine.ForWindow, s.route
	s.mu.Lock() // the connection starts reading at once, and no session may open before s.client is set
	s.client = acp.NewAgentSideConnection(s, s.out, in)
	s.mu.Unlock()
	select {
	case <-s.client.Done():
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err := ctx.Err()
	for _, folder := range s.folders {
		err = errors.Join(err, folder.Close())
	}
	s.folders = nil
	return err
}

func (s *server) route(e event.Event) {
	for _, chat := range []string{e.Parent, e.Chat} {
		if found, known := s.sessions.Load(acp.SessionId(chat)); known {
			found.(*session).inbox.put(e)
			return
		}
	}
}

// folder opens a workspace, unless it is open.
func (s *server) folder(cwd string) (*engine.Workspace, error) {
	if !filepath.IsAbs(cwd) {
		return nil, refuse(invalidParams, "cwd must be an absolute path, not %q", cwd)
	}
	if resolved, err := filepath.EvalSymlinks(cwd); err == nil {
		cwd = resolved
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders == nil {
		return nil, refuse(internalError, "Bottega is shutting down")
	}
	if s.folders[cwd] == nil {
		opened, err := s.home.Open(cwd, s.options)
		if err != nil {
			return nil, refuse(invalidParams, "%v", err)
		}
		s.folders[cwd] = opened
	}
	return s.folders[cwd], nil
}

// open creates a session for a stored chat, or for a new chat if the id is empty.
func (s *server) open(id acp.SessionId, cwd string, servers []acp.McpServer) (*session, error) {
	folder, err := s.folder(cwd)
	if err != nil {
		return nil, err
	}
	if _, isOpen := s.sessions.Load(id); id == "" {
		id = acp.SessionId(engine.NewChatID())
	} else if chats, err := folder.Chats(); err != nil {
		return nil, refuse(internalError, "%v", err)
	} else if !isOpen && !slices.ContainsFunc(chats, func(chat event.Chat) bool { return chat.ID == string(id) }) {
		return nil, refuse(notFound, "%s has no session %q", cwd, id)
	}
	definitions, err := definitionsOf(servers)
	if err != nil {
		return nil, err
	}
	folder.AddMcpServers(definitions)
	opened, _ := s.sessions.LoadOrStore(id, &session{server: s, folder: folder, id: id, chat: string(id), cwd: cwd})
	return opened.(*session), nil
}

func definitionsOf(servers []acp.McpServer) (map[string]event.McpDefinition, error) {
	definitions := map[string]event.McpDefinition{}
	remote := func(kind, name, address string, headers []acp.HttpHeader) {
		definitions[name] = event.McpDefinition{Type: kind, URL: address, Headers: map[string]string{}}
		for _, header := range headers {
			definitions[name].Headers[header.Name] = header.Value
		}
	}
	for _, server := range servers {
		switch local := server.Stdio; {
		case local != nil:
			definitions[local.Name] = event.McpDefinition{Command: local.Command, Args: local.Args, Env: map[string]string{}}
			for _, variable := range local.Env {
				definitions[local.Name].Env[variable.Name] = variable.Value
			}
		case server.Http != nil:
			remote("http", server.Http.Name, server.Http.Url, server.Http.Headers)
		case server.Sse != nil:
			remote("sse", server.Sse.Name, server.Sse.Url, server.Sse.Headers)
		default:
			return nil, refuse(invalidParams, "an MCP server must be of type stdio, http or sse")
		}
	}
	return definitions, nil
}

func (s *server) session(id acp.SessionId) (*session, error) {
	if found, known := s.sessions.Load(id); known {
		return found.(*session), nil
	}
	return nil, refuse(notFound, "no session %q is open; start one with session/new or session/load", id)
}
