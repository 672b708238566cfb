package acpserver

import (
	"context"
	"maps"
	"time"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/engine"
	"bottega/backend/event"
)

func (s *server) Initialize(_ context.Context, request acp.InitializeRequest) (acp.InitializeResponse, error) {
	s.takesNotices.Store(request.ClientCapabilities.Session != nil && request.ClientCapabilities.Session.Notices != nil)
	return acp.InitializeResponse{
		ProtocolVersion: 1,
		AgentInfo:       &acp.Implementation{Name: "bottega", Title: new("Bottega"), Version: engine.Version},
		AuthMethods:     []acp.AuthMethod{},
		AgentCapabilities: acp.AgentCapabilities{
			LoadSession:        true,
			McpCapabilities:    acp.McpCapabilities{Http: true, Sse: true},
			PromptCapabilities: acp.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: acp.SessionCapabilities{
				List: &acp.SessionListCapabilities{}, Resume: &acp.SessionResumeCapabilities{}, Close: &acp.SessionCloseCapabilities{},
			},
		},
	}, nil
}

func (s *server) NewSession(ctx context.Context, request acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	opened, err := s.open("", request.Cwd, request.McpServers)
	if err != nil {
		return acp.NewSessionResponse{}, err
	}
	// Clients drop updates for unknown sessions, so this one must follow the response.
	if update, ok := opened.commands(ctx); ok {
		s.out.follow(opened.id, update)
	}
	return acp.NewSessionResponse{SessionId: opened.id, Modes: opened.modes()}, nil
}

func (s *server) LoadSession(ctx context.Context, request acp.LoadSessionRequest) (acp.LoadSessionResponse, error) {
	opened, err := s.reopen(ctx, request.SessionId, request.Cwd, request.McpServers)
	if err != nil {
		return acp.LoadSessionResponse{}, err
	}
	return acp.LoadSessionResponse{Modes: opened.modes()}, opened.replay()
}

func (s *server) ResumeSession(ctx context.Context, request acp.ResumeSessionRequest) (acp.ResumeSessionResponse, error) {
	opened, err := s.reopen(ctx, request.SessionId, request.Cwd, request.McpServers)
	if err != nil {
		return acp.ResumeSessionResponse{}, err
	}
	return acp.ResumeSessionResponse{Modes: opened.modes()}, nil
}

func (s *server) reopen(ctx context.Context, id acp.SessionId, cwd string, servers []acp.McpServer) (*session, error) {
	if id == "" {
		return nil, refuse(invalidParams, "sessionId is empty")
	}
	opened, err := s.open(id, cwd, servers)
	if err != nil {
		return nil, err
	}
	if update, ok := opened.commands(ctx); ok {
		opened.send(update)
	}
	return opened, nil
}

// ListSessions lists one folder's chats, or with no cwd those of the folders that are open.
func (s *server) ListSessions(_ context.Context, request acp.ListSessionsRequest) (acp.ListSessionsResponse, error) {
	s.mu.Lock()
	folders := maps.Clone(s.folders)
	s.mu.Unlock()
	response := acp.ListSessionsResponse{Sessions: []acp.SessionInfo{}}
	if request.Cwd != nil {
		folder, err := s.folder(*request.Cwd)
		if err != nil {
			return response, err
		}
		folders = map[string]*engine.Workspace{*request.Cwd: folder}
	}
	for cwd, folder := range folders {
		chats, err := folder.Chats()
		if err != nil {
			return response, refuse(internalError, "%v", err)
		}
		for _, chat := range chats {
			updated := time.UnixMilli(chat.UpdatedMS).UTC().Format(time.RFC3339)
			response.Sessions = append(response.Sessions, acp.SessionInfo{SessionId: acp.SessionId(chat.ID), Cwd: cwd, Title: &chat.Title, UpdatedAt: &updated})
		}
	}
	return response, nil
}

func (s *server) CloseSession(_ context.Context, request acp.CloseSessionRequest) (acp.CloseSessionResponse, error) {
	open, err := s.session(request.SessionId)
	if err == nil {
		open.folder.Stop(open.chat)
		open.prompting.Lock() // wait until the running prompt has seen the turn end
		defer open.prompting.Unlock()
		s.sessions.Delete(open.id)
	}
	return acp.CloseSessionResponse{}, err
}

func (s *server) SetSessionMode(_ context.Context, request acp.SetSessionModeRequest) (acp.SetSessionModeResponse, error) {
	open, err := s.session(request.SessionId)
	if err != nil {
		return acp.SetSessionModeResponse{}, err
	}
	if err := open.folder.SetMode(open.chat, event.Mode(request.ModeId)); err != nil {
		return acp.SetSessionModeResponse{}, refuse(invalidParams, "%v", err)
	}
	return acp.SetSessionModeResponse{}, nil
}

func (s *server) Prompt(ctx context.Context, request acp.PromptRequest) (acp.PromptResponse, error) {
	open, err := s.session(request.SessionId)
	if err != nil {
		return acp.PromptResponse{}, err
	}
	reason, err := open.prompt(ctx, request.Prompt)
	return acp.PromptResponse{StopReason: reason}, err
}

// Cancel has nothing left to do, since the connection ends the context of the session's prompt.
func (*server) Cancel(context.Context, acp.CancelNotification) error { return nil }

func (*server) Authenticate(context.Context, acp.AuthenticateRequest) (acp.AuthenticateResponse, error) {
	return acp.AuthenticateResponse{}, refuse(invalidParams, "Bottega does not need a sign-in. %s", howToSetUp)
}

func (*server) Logout(context.Context, acp.LogoutRequest) (acp.LogoutResponse, error) {
	return acp.LogoutResponse{}, acp.NewMethodNotFound(acp.AgentMethodLogout)
}

func (*server) DeleteSession(context.Context, acp.DeleteSessionRequest) (acp.DeleteSessionResponse, error) {
	return acp.DeleteSessionResponse{}, acp.NewMethodNotFound(acp.AgentMethodSessionDelete)
}

func (*server) SetSessionConfigOption(context.Context, acp.SetSessionConfigOptionRequest) (acp.SetSessionConfigOptionResponse, error) {
	return acp.SetSessionConfigOptionResponse{}, acp.NewMethodNotFound(acp.AgentMethodSessionSetConfigOption)
}
