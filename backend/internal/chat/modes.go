package chat

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/llm"
)

// modes is the rights of a running chat, which the user may change while its subagents read them.
type modes struct {
	mu     sync.Mutex
	rights policy.Rights
}

// SetMode is the user's choice of a chat's mode. In a running turn it holds from the next call on.
func (s *Set) SetMode(chat string, mode event.Mode) error {
	mode, err := event.ParseMode(string(mode))
	if err != nil {
		return err
	}
	s.mu.Lock() // so that no turn begins with the old mode and misses the new
	defer s.mu.Unlock()
	if t := s.running[chat]; t != nil {
		return t.enter(mode, true)
	}
	return s.options.storeMode(chat, mode)
}

func (o Options) storeMode(chat string, mode event.Mode) error {
	defer o.steeringChanged(chat)
	return o.Store.SetMode(chat, mode)
}

func (o Options) steeringChanged(chat string) {
	o.Host.Publish(event.Event{Type: event.SteeringChanged, Chat: chat})
}

func (t *turn) enter(mode event.Mode, byUser bool) error {
	t.modes.mu.Lock()
	defer t.modes.mu.Unlock()
	if err := t.storeMode(t.id.Chat, mode); err != nil {
		return err
	}
	if t.modes.rights.Mode = mode; byUser {
		t.modes.rights.Granted = mode
	}
	return nil
}

// reenter goes back to the mode of a turn that could only read, so that editing its message starts no work.
func (t *turn) reenter(number int) error {
	items, err := t.Store.Items(t.id.Chat)
	for _, item := range items {
		if item.Turn == number && (item.Mode != "" || item.Plan) { // earlier releases marked only the plan
			return t.enter(cmp.Or(item.Mode, event.PlanMode), true)
		}
	}
	return err
}

// rights of a subagent follow its parent's, and are never more.
func (t *turn) rights() policy.Rights {
	if sub := t.subagent; sub != nil {
		if sub.kind.ReadOnly || sub.parent.rights().Mode.ReadOnly() {
			return policy.Rights{Mode: event.AskMode, Fixed: true}
		}
		return policy.Rights{Mode: event.AgentMode, Fixed: true}
	}
	t.modes.mu.Lock()
	defer t.modes.mu.Unlock()
	return t.modes.rights
}

// standing is what must stay in the model's view and is not there: it has changed, or a summary has taken its place.
func (t *turn) standing() (reminders []string) {
	mode := t.rights().Mode
	if guidance, told := prompt.Mode(mode), t.lastReminder(prompt.ModeLead); !strings.HasPrefix(told, strings.TrimSpace(guidance)) && (told != "" || mode != event.AgentMode) {
		reminders = append(reminders, guidance)
	}
	if t.subagent == nil {
		if list := describeKinds(t.projectKinds()); list != "" && !strings.HasPrefix(t.lastReminder(kindsLead), list) {
			reminders = append(reminders, list)
		}
	}
	return reminders
}

// lastReminder is the history's text from the start of the last reminder that opens with lead.
func (t *turn) lastReminder(lead string) string {
	const tag = "<system_reminder>\n"
	for _, message := range slices.Backward(t.loop.History) {
		if message.Role != llm.User {
			continue
		}
		if at := strings.LastIndex(message.Text, tag+lead); at >= 0 {
			return message.Text[at+len(tag):]
		}
	}
	return ""
}

// conclude takes the final answer, which in Plan mode is a plan that the user can start.
func (t *turn) conclude(answer string) {
	if strings.TrimSpace(answer) == "" {
		t.notice("The model ended its turn without a reply.")
	} else if t.rights().Mode == event.PlanMode {
		if item, found := t.transcript.last(func(item event.Item) bool { return item.Kind == event.AssistantItem }); found {
			t.transcript.change(item.ID, func(item *event.Item) { item.Plan = true })
		}
	}
}
