package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/event"
	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/store"
)

const (
	// startTimeout is how long an agent may take to respond to anything but a prompt.
	startTimeout = 2 * time.Minute
	authRequired = -32000
	maxCommands  = 500
	maxDetail    = 200
)

// launch is all that an agent is started with.
type launch struct {
	agent string
	preset.Program
	servers []mcpfile.Server
}

// session is a running agent, and the one conversation that it holds.
type session struct {
	*connection
	launch  launch
	tracker *tracker
	about   sdk.InitializeResponse
	// state has no ID until the conversation is open.
	state    store.AgentSession
	options  options
	commands []event.Mention
	use      event.ContextUse
	// cost is the latest that the agent has reported, for the whole session.
	cost *float64
	// view is set while a prompt runs.
	view *view
}

func startSession(with launch, dir string, tracker *tracker) (*session, error) {
	cmd := with.Command(with.Args...)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "PWD="+dir)
	var start func(*exec.Cmd) error
	if tracker.traced {
		start = func(cmd *exec.Cmd) error { return writetrace.Start(cmd, tracker.observe) }
	}
	c, err := connect(start, cmd)
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", with.Title, err)
	}
	return &session{connection: c, launch: with, tracker: tracker, state: store.AgentSession{Agent: with.agent, Dir: dir}}, nil
}

func (s *session) call(ctx context.Context, method string, params, result any) error {
	if err := s.request(method, params); err != nil {
		return err
	}
	return s.await(ctx, startTimeout, s, result)
}

// initialize offers neither files nor terminals. Agents write straight to disk in any case, and review does not need their help.
func (s *session) initialize(ctx context.Context, version string) error {
	capabilities := sdk.ClientCapabilities{Auth: sdk.AuthCapabilities{Terminal: true}, Meta: sdk.Meta{"terminal_output": json.RawMessage("true")}}
	hello := sdk.InitializeRequest{ProtocolVersion: 1, ClientCapabilities: capabilities, ClientInfo: &sdk.Implementation{Name: "bottega", Version: version}}
	if err := s.call(ctx, sdk.AgentMethodInitialize, hello, &s.about); err != nil {
		return err
	}
	if s.about.ProtocolVersion != 1 {
		return brokenError(fmt.Sprintf("it uses version %d of the Agent Client Protocol, but Bottega supports only version 1", s.about.ProtocolVersion))
	}
	return nil
}

func (s *session) canResume() bool {
	return s.about.AgentCapabilities.LoadSession || s.about.AgentCapabilities.SessionCapabilities.Resume != nil
}

// open resumes an earlier conversation if there is one and the agent supports it. Otherwise it starts a new one.
func (s *session) open(ctx context.Context, earlier store.AgentSession) error {
	if earlier.ID != "" && s.canResume() {
		method := sdk.AgentMethodSessionLoad
		if s.about.AgentCapabilities.SessionCapabilities.Resume != nil { // resuming avoids a replay
			method = sdk.AgentMethodSessionResume
		}
		_, err := s.openBy(ctx, method, earlier.ID)
		if err == nil {
			s.state = earlier
		}
		if refusal, refused := errors.AsType[*sdk.RequestError](err); !refused || refusal.Code == authRequired {
			return err
		}
	}
	id, err := s.openBy(ctx, sdk.AgentMethodSessionNew, "")
	if err == nil && id == "" {
		return s.failure("it opened a session that has no id")
	}
	s.state.ID, s.state.Defaults = id, s.options.current()
	return err
}

func (s *session) openBy(ctx context.Context, method, id string) (string, error) {
	params := func(hide bool) any {
		return struct {
			ID      string          `json:"sessionId,omitempty"`
			Dir     string          `json:"cwd"`
			Servers []sdk.McpServer `json:"mcpServers"`
		}{id, s.state.Dir, describeServers(s.launch.servers, s.about.AgentCapabilities.McpCapabilities, s.state.Dir, hide)}
	}
	var answer opened
	err := s.call(ctx, method, masked{params(false), params(true)}, &answer)
	s.options = answer.options()
	return answer.SessionID, err
}

// handleMessage ignores what it does not know, and updates that it cannot read. The inspector has them.
func (s *session) handleMessage(ctx context.Context, message frame) error {
	switch {
	case message.Method == sdk.ClientMethodSessionUpdate:
		var params struct{ Update json.RawMessage }
		var update struct{ SessionUpdate string }
		if json.Unmarshal(message.Params, &params) == nil && json.Unmarshal(params.Update, &update) == nil {
			return s.update(update.SessionUpdate, params.Update)
		}
	case message.ID == nil:
	case message.Method == sdk.ClientMethodSessionRequestPermission:
		outcome := map[string]any{"outcome": "cancelled"}
		if request, ok := decode[sdk.RequestPermissionRequest](message.Params); ok && s.view != nil {
			option, err := s.view.permit(ctx, request)
			if err != nil {
				return err
			} else if option != "" {
				outcome = map[string]any{"outcome": "selected", "optionId": option}
			}
		}
		return s.answer(message, map[string]any{"outcome": outcome})
	default:
		return s.send(frame{ID: message.ID, Error: sdk.NewMethodNotFound(message.Method)}, nil)
	}
	return nil
}

func (s *session) caughtUp() {
	if s.view != nil {
		s.view.showOutput()
	}
}

func decode[T any](data []byte) (value T, ok bool) {
	ok = json.Unmarshal(data, &value) == nil
	return value, ok
}

func (s *session) update(kind string, data []byte) error {
	switch kind {
	case "available_commands_update":
		update, _ := decode[sdk.SessionAvailableCommandsUpdate](data)
		s.commands = []event.Mention{}
		for _, command := range update.AvailableCommands[:min(len(update.AvailableCommands), maxCommands)] {
			s.commands = append(s.commands, event.Mention{Kind: event.CommandMention, Text: "/" + command.Name, Detail: clip.Line(command.Description, maxDetail)})
		}
	case "config_option_update":
		if update, ok := decode[opened](data); ok {
			s.options.replace(update.ConfigOptions)
		}
	case "current_mode_update":
		if update, ok := decode[sdk.SessionCurrentModeUpdate](data); ok {
			s.options.noteMode(string(update.CurrentModeId))
		}
	case "usage_update":
		if update, ok := decode[sdk.SessionUsageUpdate](data); ok {
			if s.use = (event.ContextUse{Used: int(update.Used), Window: int(update.Size)}); update.Cost != nil && update.Cost.Currency == "USD" {
				s.cost = &update.Cost.Amount
			}
		}
	default:
		if s.view != nil { // otherwise it is replaying a conversation that the chat already shows
			return s.view.show(kind, data)
		}
	}
	return nil
}

// offer keeps the parts of an earlier offer that this session has not reported yet.
func (s *session) offer(earlier event.AgentOffer) event.AgentOffer {
	if s.about.ProtocolVersion != 0 {
		earlier.SignIns = s.signIns()
	}
	if s.state.ID != "" {
		earlier.Modes, earlier.Models, earlier.Efforts = s.options.modes(), s.options.valuesOf(modelOption), s.options.valuesOf(effortOption)
	}
	if s.commands != nil {
		earlier.Commands = s.commands
	}
	return earlier
}

// explain turns an error into a message for the user.
func (s *session) explain(err error) error {
	refusal, refused := errors.AsType[*sdk.RequestError](err)
	_, broken := errors.AsType[brokenError](err)
	switch {
	case refused && refusal.Code == authRequired:
		return fmt.Errorf("%s %w. It says: %s", s.launch.Title, chat.ErrSignIn, clip.Line(refusal.Message, maxDetail))
	case refused:
		details, _ := decode[struct{ Details, Message string }](refusal.Data)
		text := refusal.Message
		if more := cmp.Or(details.Details, details.Message); more != "" {
			text += ": " + more
		}
		return fmt.Errorf("%s failed: %w", s.launch.Title, s.failure(clip.Head(text, 10*maxDetail)))
	case broken:
		return fmt.Errorf("%s stopped working: %w", s.launch.Title, err)
	}
	return err
}

// end leaves no process behind, and then records the last of its changes.
func (s *session) end() {
	s.close()
	s.tracker.close()
}
