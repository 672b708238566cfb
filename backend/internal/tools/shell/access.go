package shell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/proc/writetrace"
)

// privileged is the permission for no sandbox and no trace.
const privileged = "privileged"

func isPrivileged(permission string) bool { return strings.EqualFold(permission, privileged) }

// traced is false for a command that writes nothing, or needs set-uid programs. In the sandbox those fail anyway.
func (c *call) traced() bool {
	access := cmp.Or(c.command.Access, event.FullAccess)
	needsPrivileges := access == event.FullAccess && (c.privileged || writetrace.NeedsPrivileges(c.command.Text))
	return access != event.ReadAccess && !needsPrivileges && c.tracking.review.Traces(access)
}

func wantedAccess(permissions []string) (wants event.Access, err error) {
	for _, permission := range permissions {
		switch strings.ToLower(permission) {
		case "network", "full_network":
			wants = cmp.Or(wants, event.NetworkAccess)
		case "all", "git_write", privileged:
			wants = event.FullAccess
		default:
			return "", fmt.Errorf(`%q is not a permission. Use ["network"], ["all"] or ["privileged"], or leave required_permissions out`, permission)
		}
	}
	return wants, nil
}

func (c *call) effects() (tool.Effects, error) {
	dir, err := c.ws.Resolve(cmp.Or(c.command.Dir, c.session.Cwd()))
	return tool.Effects{Command: c.command.Text, Dir: dir, Inherited: c.session.Inherited()}, err
}

func (c *call) confine(access event.Access) {
	c.command.Access, c.view.Access = access, access
	if access.Fresh() {
		c.command.Dir = c.judged.Dir // the paths in the command were judged from there
	}
}

// isSharedWithSandbox is false for a folder of which the sandbox may have a private copy, such as /tmp.
func (c *call) isSharedWithSandbox(dir string) bool {
	_, inside := c.ws.Rel(dir)
	return inside || !c.command.Access.Confined()
}

// checkUnchanged keeps a process that is still running in the sandbox from changing what the user approved.
func (c *call) checkUnchanged() error {
	if c.command.Access == event.SandboxAccess {
		return nil
	}
	if now, err := c.effects(); err != nil || now.Dir != c.judged.Dir || !slices.Equal(now.Inherited, c.judged.Inherited) {
		return errors.New("the shell's folder or variables changed while the call was waiting, so nothing was run. Call again")
	}
	return nil
}
