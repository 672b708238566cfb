package shell

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/terminal"
)

const (
	sandboxNote = "This ran in the sandbox: no network, no credentials, and writes only to the workspace (not .git), /tmp and build caches. " +
		`If that is why it failed, call again with required_permissions ["network"] or ["all"], which asks the user.`
	networkNote = "This ran in the sandbox, with the network: no credentials, and writes only to the workspace (not .git), /tmp and build caches. " +
		`If that is why it failed, call again with required_permissions ["all"], which asks the user.`
	serverNote = `Only sandboxed commands can reach it. For the user's browser, start it with required_permissions ["network"].`
)

// denials are how programs report what a sandbox does to them, even when they go on to succeed.
var denials = []string{
	"read-only file system", "permission denied", "operation not permitted", "network is unreachable",
	"connection refused", "could not resolve", "name resolution", "eai_again", "enotfound", "resource busy",
	"erofs", "eacces", "eperm", "enetunreach", "econnrefused", "getaddrinfo", "no such host", "unknown host", "unknownhost", "dial tcp",
	"service not known", "couldn't resolve", "failed to connect", "cannot connect", "couldn't connect", "could not connect", "unable to connect", "connection error", "unable to access", "fetch failed",
	"failed to download", "failed to fetch", "could not read username", "credentials", "not logged in", "no new privileges", "no such process",
}

// hiddenFile is how they report a file that the sandbox may be hiding, which has an absolute path.
var hiddenFile = regexp.MustCompile(`(?m)(^|[\s'"‘])/\S+ no such file|no such file.*[\s'"]/`)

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
	if access == event.ReadAccess {
		c.command.Dir = c.judged.Dir // the paths in the command were judged from there
	}
}

// seesAsWeDo is false for a folder that the sandbox may have its own of, as it has of /tmp.
func (c *call) seesAsWeDo(dir string) bool {
	_, inside := c.ws.Rel(dir)
	return inside || c.command.Access != event.SandboxAccess && c.command.Access != event.NetworkAccess
}

// checkUnchanged refuses to let a process that is still running in the sandbox change what the
// user has agreed to.
func (c *call) checkUnchanged() error {
	if c.command.Access == event.SandboxAccess {
		return nil
	}
	if now, err := c.effects(); err != nil || now.Dir != c.judged.Dir || !slices.Equal(now.Inherited, c.judged.Inherited) {
		return errors.New("the shell's folder or variables changed while the call was waiting, so nothing was run. Call again")
	}
	return nil
}

func (c *call) sandboxNotes(progress terminal.Progress) []string {
	note := map[event.Access]string{event.SandboxAccess: sandboxNote, event.NetworkAccess: networkNote}[c.command.Access]
	output := strings.ToLower(progress.Output)
	denied := slices.ContainsFunc(denials, func(denial string) bool { return strings.Contains(output, denial) })
	// A compiler or a test says why it failed. Exit code 1 with no output is a plain "no", as from grep.
	code := *progress.Terminal.ExitCode
	unexplained := strings.TrimSpace(output) == "" && code > 1 || code != 0 && hiddenFile.MatchString(output)
	if note == "" || progress.Stopped || !denied && !unexplained {
		return nil
	}
	return []string{note}
}
