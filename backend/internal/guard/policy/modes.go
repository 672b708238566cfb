package policy

import (
	"context"
	"fmt"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
)

// Rights are what a turn's mode lets it do, whatever the approval level. The zero value sets no limit.
type Rights struct {
	Mode event.Mode
	// Granted is the mode that the turn began with, or that the user has chosen since.
	Granted event.Mode
	// Fixed is set for a subagent, which cannot switch.
	Fixed bool
}

// judgeSwitch lets the agent drop permissions and regain them, but asks before it exceeds those that the user granted.
func (r Rights) judgeSwitch(target event.Mode) Verdict {
	if !r.Granted.ReadOnly() || target.ReadOnly() || target == r.Mode {
		return Verdict{}
	}
	return Verdict{Question: &event.Approval{
		Reason:  "The agent asks to switch to " + target.Title() + " mode",
		Subject: "It could then edit files and run commands",
	}}
}

// judgeChange decides on a write, a command or typing in a mode that changes nothing.
func (g Gate) judgeChange(ctx context.Context, effects tool.Effects) Verdict {
	why := "this call would change something"
	if effects.Terminal == "" && effects.Mcp == nil && len(effects.Writes) == 0 && !effects.Hosted {
		c := g.inspect(ctx, effects)
		if c.readOnly() {
			return Verdict{Access: event.ReadAccess}
		}
		why = fmt.Sprintf("this command is not known to be read-only (%s)", c.obstacle())
	}
	if g.Rights.Fixed {
		return Verdict{Refusal: fmt.Errorf("you may only read, and %s. Say in your report what should be done", why)}
	}
	return Verdict{Refusal: fmt.Errorf("%s mode is read-only, and %s. Continue by reading, and tell the user what you would do", g.Rights.Mode.Title(), why)}
}
