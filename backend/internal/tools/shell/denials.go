package shell

import (
	"regexp"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/terminal"
)

const (
	serverNote = "Sandboxed commands and your browser can reach it. The user can open it from a link to localhost, which forwards the port."
	stashNote  = "git stash writes to .git, which is read-only in the sandbox, and may fail without saying so. " +
		`To see an earlier version, use git diff or git show HEAD:path. To stash, call again with required_permissions ["all"], which asks the user.`
)

var sandboxNotes = map[event.Access]string{
	event.SandboxAccess: "This ran in the sandbox: no network, no credentials, and writes only to the workspace (not .git), /tmp and build caches. " +
		`If that is why it failed, call again with required_permissions ["network"] or ["all"], which asks the user.`,
	event.NetworkAccess: "This ran in the sandbox, with the network: no credentials, and writes only to the workspace (not .git), /tmp and build caches. " +
		`If that is why it failed, call again with required_permissions ["all"], which asks the user.`,
	event.GitAccess: "This ran in the sandbox, where git can stage, commit and create branches, but not change its config. " +
		`If that is why it failed, call again with required_permissions ["privileged"], which asks the user.`,
}

// These match the errors that programs print when a sandbox blocks them, even if they then succeed.
var (
	writeDenials   = []string{"read-only file system", "erofs", "resource busy", "no new privileges"}
	networkDenials = []string{
		"network is unreachable", "connection refused", "could not resolve", "name resolution", "eai_again", "enotfound",
		"enetunreach", "econnrefused", "getaddrinfo", "no such host", "unknown host", "unknownhost", "dial tcp", "service not known",
		"couldn't resolve", "failed to connect", "cannot connect", "couldn't connect", "could not connect", "unable to connect",
		"connection error", "unable to access", "fetch failed", "failed to download", "failed to fetch",
	}
	otherDenials = []string{"permission denied", "operation not permitted", "eacces", "eperm", "could not read username", "not logged in"}
	// hints are worth a note to the model, but too common to offer the user a way out of the sandbox.
	hints = []string{"credentials", "no such process"}
)

var (
	// hiddenFile is how they report a file that the sandbox may be hiding, which has an absolute path.
	hiddenFile = regexp.MustCompile(`(?m)(^|[\s'"‘])/\S+ no such file|no such file.*[\s'"]/`)
	stashes    = regexp.MustCompile(`(?m)\bgit\s+(-C\s+\S+\s+)?stash[ \t]*($|[;&|)>-]|2>|push|save|pop|apply|drop)`)
)

func mentions(output string, denials ...[]string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc(slices.Concat(denials...), func(denial string) bool { return strings.Contains(output, denial) })
}

// stashFailed cannot go by the exit code, since the rest of `git stash; make test` runs all the same.
func (c *call) stashFailed(output string) bool {
	return stashes.MatchString(c.command.Text) && !mentions(output, []string{"saved working directory", "no local changes"})
}

func (c *call) sandboxNotes(progress terminal.Progress) []string {
	output, code := progress.Output, *progress.Terminal.ExitCode
	// A compiler or a test says why it failed. Exit code 1 with no output is a plain "no", as from grep.
	unexplained := strings.TrimSpace(output) == "" && code > 1 || code != 0 && hiddenFile.MatchString(strings.ToLower(output))
	switch {
	case !c.command.Access.Confined() || progress.Stopped:
	case c.stashFailed(output):
		return []string{stashNote}
	case unexplained || mentions(output, writeDenials, networkDenials, otherDenials, hints):
		return []string{sandboxNotes[c.command.Access]}
	}
	return nil
}

// missing returns the access that a failed command appears to have lacked, if any.
func (c *call) missing(progress terminal.Progress) event.Access {
	code := progress.Terminal.ExitCode
	switch {
	case !c.command.Access.Confined() || code == nil || progress.Stopped:
	case *code == 0 && !strings.Contains(c.command.Text, "| tail") && !strings.Contains(c.command.Text, "| head"): // these hide the exit code
	// Check for the narrower access first, because tools also warn about a cache that they cannot write.
	case c.command.Access == event.SandboxAccess && mentions(progress.Output, networkDenials):
		return event.NetworkAccess
	case mentions(progress.Output, writeDenials, otherDenials) || c.stashFailed(progress.Output):
		return event.FullAccess
	}
	return ""
}
