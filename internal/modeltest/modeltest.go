// Package modeltest serves a scripted model from a real HTTP server on loopback, for tests.
// It tests the harness, and says nothing about how well any model codes.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// The model's name, and the only key that the server accepts.
const (
	Name = "scripted"
	Key  = "sk-scripted-0123456789"
)

// Server speaks Chat Completions, Responses and Messages. It answers requests with the replies of its script, in order, and then with "Done.".
type Server struct {
	// URL is the base URL.
	URL string

	t         testing.TB
	mu        sync.Mutex
	script    []Reply
	requests  []Request
	calls     int
	pages     map[string]string
	sideReply Reply
	sideCalls []Request
	// servesAgent is set by the first request with tools. Until then, as in tests of the client, all follow the script.
	servesAgent bool
	// branches are the scripts of subagents, by words from their prompts.
	branches map[string][]Reply
	// cache is the prompt cache of the Messages API.
	cache map[string]bool
}

// Start serves until the test ends. A malformed history fails the test, as a real API would refuse it.
func Start(t testing.TB, script ...Reply) *Server {
	s := &Server{t: t, script: script, sideReply: Say("A short summary."), branches: map[string][]Reply{}, cache: map[string]bool{}}
	s.pages = map[string]string{"/v1/models": fmt.Sprintf(`{"data": [{"id": %q}, {"id": "another"}]}`, Name)}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.complete)
	routes.HandleFunc("POST /v1/responses", s.complete)
	routes.HandleFunc("POST /v1/messages", s.complete)
	routes.HandleFunc("/", s.page)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "Bearer "+Key && r.Header.Get("X-Api-Key") != Key {
			http.Error(w, fmt.Sprintf(`{"error": {"message": "Incorrect API key: %s"}}`, given), http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// Add extends the script.
func (s *Server) Add(script ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, script...)
}

// SetPage serves JSON at a path, such as /v1/models.
func (s *Server) SetPage(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = body
}

// Branch extends the script of the requests whose user messages hold these words, as a subagent's do its prompt.
func (s *Server) Branch(words string, script ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.branches[words] = append(s.branches[words], script...)
}

// SideCalls are an agent's requests that offer no tools, such as for a title or a summary. They use up no step.
func (s *Server) SideCalls() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sideCalls)
}

// AnswerSideCalls sets the reply to every side call.
func (s *Server) AnswerSideCalls(reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sideReply = reply
}

func (s *Server) hasPage(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pages[path] != ""
}

func (s *Server) page(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if body, ok := s.pages[r.URL.Path]; ok {
		fmt.Fprint(w, body)
	} else {
		http.NotFound(w, r)
	}
}

// Requests are all that the server has received but the side calls, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last is the latest request.
func (s *Server) Last() Request {
	s.t.Helper()
	requests := s.Requests()
	if len(requests) == 0 {
		s.t.Fatal("the model was never called")
	}
	return requests[len(requests)-1]
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	if s.hasPage(r.URL.Path) {
		s.page(w, r)
		return
	}
	var request Request
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	request.Body, request.Path, request.Header = string(body), r.URL.RequestURI(), r.Header
	if err = json.Unmarshal(body, &request); err == nil && r.URL.Path == "/v1/messages" {
		err = request.readMessages(r.Header)
	}
	if err == nil {
		err = request.check()
	}
	if err != nil {
		s.t.Errorf("malformed request: %v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, firstCall := s.next(request)
	reply.write(r.Context(), w, request, firstCall)
}

func (s *Server) next(request Request) (reply Reply, firstCall int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.prompt != nil && !request.prompt.stale {
		request.prompt.bill(s.cache)
	}
	if s.servesAgent = s.servesAgent || len(request.Tools) > 0; s.servesAgent && len(request.Tools) == 0 {
		s.sideCalls = append(s.sideCalls, request)
		return s.sideReply, 0
	}
	s.requests = append(s.requests, request)
	if request.prompt != nil && request.prompt.stale {
		return Fail(http.StatusBadRequest, "Invalid `signature` in `thinking` block. The block is bound to a different conversation."), 0
	}
	reply, firstCall = s.step(request), s.calls
	s.calls += len(reply.Calls)
	return reply, firstCall
}

func (s *Server) step(request Request) (reply Reply) {
	for words, script := range s.branches {
		if strings.Contains(request.From("user"), words) {
			reply, s.branches[words] = pop(script)
			return reply
		}
	}
	reply, s.script = pop(s.script)
	return reply
}

func pop(script []Reply) (Reply, []Reply) {
	if len(script) == 0 {
		return Say("Done."), nil
	}
	return script[0], script[1:]
}
