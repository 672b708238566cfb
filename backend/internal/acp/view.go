package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/llm"
)

// What one turn may put into a chat.
const (
	maxText  = 4 << 20
	maxItems = 5000
)

// view shows a prompt's updates in the chat.
type view struct {
	*turn
	calls map[sdk.ToolCallId]*call
	// stale are the calls whose latest state is not shown yet.
	stale map[*call]bool
	// began is when the first update came.
	began time.Time
	// passages are the agent's texts that have ended, and passage the one that is growing. thinks is set while that is a thought.
	passages []string
	passage  strings.Builder
	thinks   bool
	message  string
	// plan is what it has proposed in Plan mode, which becomes its answer.
	plan string
	// size and items count towards the limits.
	size, items int
	// cancelled is set once the agent has been told to stop, and denial is what the user said if that was why.
	cancelled bool
	denial    string
}

func newView(t *turn) *view {
	return &view{turn: t, calls: map[sdk.ToolCallId]*call{}, stale: map[*call]bool{}}
}

func (v *view) show(kind string, data []byte) (err error) {
	switch kind {
	case "agent_message_chunk", "agent_thought_chunk":
		chunk, _ := decode[struct {
			MessageID string
			Content   struct{ Type, Text, URI string }
		}](data)
		text := chunk.Content.Text
		if chunk.Content.Type != "text" {
			text = fmt.Sprintf("\n\n[%s]\n\n", strings.TrimSpace(chunk.Content.Type+" "+chunk.Content.URI))
		}
		v.say(text, kind == "agent_thought_chunk", chunk.MessageID)
	case "tool_call", "tool_call_update":
		if update, ok := decode[sdk.ToolCallUpdate](data); ok {
			err = v.follow(update, kind == "tool_call")
		}
	case "plan":
		if plan, ok := decode[sdk.SessionUpdatePlan](data); ok {
			v.showPlan(plan.Entries)
		}
	default:
		return nil
	}
	if v.began.IsZero() {
		v.began = time.Now()
	}
	return cmp.Or(err, v.checkLimits())
}

func (v *view) checkLimits() error {
	if v.size > maxText || v.items > maxItems {
		return v.session.failure(fmt.Sprintf("it sent over %d MiB of text or %d messages and tool calls in one turn", maxText>>20, maxItems))
	}
	return nil
}

func (v *view) say(text string, thinks bool, message string) {
	if thinks != v.thinks || !thinks && message != v.message {
		v.endPassage()
	}
	if v.thinks, v.message, v.size = thinks, message, v.size+len(text); text == "" {
		return
	} else if thinks {
		v.reporter.Streamed(llm.Delta{Reasoning: text})
		return
	}
	v.passage.WriteString(text)
	v.reporter.Streamed(llm.Delta{Text: text})
}

func (v *view) endPassage() {
	if text := strings.TrimSpace(v.passage.String()); text != "" {
		v.passages = append(v.passages, text)
	}
	v.passage.Reset()
	v.reporter.EndText()
	v.items++
}

// finish returns the final answer, and all that the agent said.
func (v *view) finish() (answer, said string) {
	v.showOutput()
	if v.endPassage(); v.plan != "" && !slices.Equal(v.passages[max(0, len(v.passages)-1):], []string{v.plan}) {
		v.say(v.plan, false, "")
		v.endPassage()
	}
	if len(v.passages) == 0 {
		return "", ""
	}
	return v.passages[len(v.passages)-1], strings.Join(v.passages, "\n\n")
}

func (v *view) showPlan(entries []sdk.PlanEntry) {
	v.endPassage()
	shown := event.ToolView{Kind: event.TodoView}
	for n, entry := range entries {
		shown.Todos, v.size = append(shown.Todos, event.Todo{ID: strconv.Itoa(n + 1), Content: entry.Content, Status: event.TodoStatus(entry.Status)}), v.size+len(entry.Content)
	}
	v.reporter.Call(llm.Call{ID: "plan " + strconv.Itoa(v.items), Name: "TodoWrite"}).End(tool.Result{View: shown}, nil)
}

// find returns the call that an update is about, with the update applied. Some agents use an id again.
func (v *view) find(update sdk.ToolCallUpdate, announces bool) *call {
	c := v.calls[update.ToolCallId]
	if c == nil || announces && c.ended && !c.refused {
		v.endPassage()
		c = &call{id: strconv.Itoa(v.items), files: v.pool.Files}
		v.calls[update.ToolCallId] = c
	}
	c.apply(update)
	if !c.ended {
		c.card = v.reporter.Call(llm.Call{ID: c.id, Name: c.name(), Arguments: string(c.input)})
	}
	return c
}

func (v *view) follow(update sdk.ToolCallUpdate, announces bool) error {
	c := v.find(update, announces)
	if c.ended {
		return nil
	}
	if !c.started && c.isStreaming() {
		return nil
	} else if !c.started {
		c.started = true
		if err := c.card.Start(c.describe()); err != nil {
			return err
		}
	}
	if c.status != sdk.ToolCallStatusCompleted && c.status != sdk.ToolCallStatusFailed {
		v.stale[c] = true
		return nil
	}
	described := c.describe()
	for _, named := range append(described.Effects.Writes, described.Effects.Command) {
		v.changes.Name(named)
	}
	v.end(c, c.failure())
	return nil
}

func (v *view) end(c *call, err error) {
	delete(v.stale, c)
	c.ended = true
	c.card.End(tool.Result{Text: c.text(), View: c.describe().View}, err)
	c.forget()
}

// showOutput is deferred while more updates are waiting, so that a flood of them costs one redraw.
func (v *view) showOutput() {
	for c := range v.stale {
		c.card.Update(c.describe().View)
	}
	clear(v.stale)
}

// permit checks a request with the gate and the user, and returns the option that answers it, or "" to cancel.
// It never chooses an "always" option, because Bottega keeps saved rules itself, where the user can see them.
func (v *view) permit(ctx context.Context, request sdk.RequestPermissionRequest) (sdk.PermissionOptionId, error) {
	pick := func(kinds ...sdk.PermissionOptionKind) sdk.PermissionOptionId {
		for _, kind := range kinds {
			if at := slices.IndexFunc(request.Options, func(option sdk.PermissionOption) bool { return option.Kind == kind }); at >= 0 {
				return request.Options[at].OptionId
			}
		}
		return ""
	}
	allow, reject := pick(sdk.PermissionOptionKindAllowOnce, sdk.PermissionOptionKindAllowAlways), pick(sdk.PermissionOptionKindRejectOnce)
	if v.cancelled {
		return "", nil
	}
	if earlier := v.calls[request.ToolCall.ToolCallId]; earlier != nil && earlier.ended {
		delete(v.calls, request.ToolCall.ToolCallId)
	}
	c := v.find(request.ToolCall, false)
	if err := v.checkLimits(); err != nil {
		return "", err
	}
	v.showOutput()
	v.began = cmp.Or(v.began, time.Now())
	if c.kind == sdk.ToolKindSwitchMode && v.reporter.Mode().ReadOnly() {
		// The agent has a plan and wants to start. The user can edit and start it like any other plan.
		v.plan, c.refused = strings.TrimSpace(c.plan), true
		c.card.End(tool.Result{View: event.ToolView{Subject: "Not started; you can start it yourself"}}, nil)
		c.ended = true
		return reject, nil
	}
	// Withdraw the question if the agent exits.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-v.session.process.Exited():
			cancel()
		case <-ctx.Done():
		}
	}()
	err := c.card.Permit(ctx, c.describe())
	if c.started = true; err == nil {
		return allow, nil
	}
	subject := c.describe().View.Subject
	c.refused = true
	v.end(c, err)
	if said, gaveReason := errors.AsType[chat.Denial](err); gaveReason {
		v.denial = fmt.Sprintf("I denied this call: %s\n\n%s", subject, string(said))
		return "", v.cancel()
	} else if ctx.Err() != nil {
		return "", nil
	}
	return reject, nil
}

// cancel tells the agent to stop its prompt.
func (v *view) cancel() error {
	v.cancelled = true
	return v.session.send(frame{Method: sdk.AgentMethodSessionCancel}, sdk.CancelNotification{SessionId: sdk.SessionId(v.session.state.ID)})
}

func (v *view) takeDenial() (denial string) {
	denial, v.denial, v.cancelled = v.denial, "", false
	return denial
}
