package sourcecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"bottega/backend/internal/sourcecontrol/askpass"
	"bottega/backend/internal/sourcecontrol/forge"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

var (
	errNoRemote = errors.New("this repository has no remote; add one in a terminal with git remote add origin ADDRESS")
	errDetached = errors.New("you are not on a branch; create one first")
)

// Remotes fetches, pulls and pushes. Staging and committing go on meanwhile. Ending a call's context stops it.
type Remotes struct {
	repository *Repository
	transfers  commandQueue
	prompts    askpass.Prompts
}

// NextPrompt waits until git's current prompt differs from the one with the ID seen.
func (m *Remotes) NextPrompt(ctx context.Context, seen int) (gitapi.GitPrompt, error) {
	return m.prompts.Next(ctx, seen)
}

// AnswerPrompt hands the answer to git or ssh, and keeps no copy.
func (m *Remotes) AnswerPrompt(id int, answer string) error { return m.prompts.Answer(id, answer) }

// Tracking says where the current branch would be pushed, and how far it is from there.
func (m *Remotes) Tracking(ctx context.Context) (gitapi.GitTracking, error) {
	s, err := m.repository.open(ctx)
	if err != nil {
		return gitapi.GitTracking{}, err
	}
	t, err := s.tracking(ctx, "")
	if err != nil || t.Remote == "" {
		return t.GitTracking, plainError(err)
	}
	if t.Tip = s.repo.CommitOf(remoteRefs + t.target()); t.Tip != "" {
		t.Ahead, t.Behind = s.repo.CountSince(t.Tip, "HEAD"), s.repo.CountSince("HEAD", t.Tip)
	}
	if _, err := forge.Parse(s.repo.RemoteURL(t.Remote)); err == nil {
		refs, hasDefault, _ := s.bases(ctx) // the form reports it
		t.CanPropose = !hasDefault || refs[0] != remoteRefs+t.target()
	}
	return t.GitTracking, nil
}

// tracking is the current branch's config.
type tracking struct {
	gitapi.GitTracking
	config git.Config
}

func (t tracking) setting(key string) string { return t.config["branch."+t.Branch+"."+key] }
func (t tracking) target() string            { return t.Remote + "/" + t.RemoteBranch }

// tracking pushes a branch under its own name, unless push.default says otherwise.
// One that was started from origin/main, and so tracks it, must not end up on main.
func (s session) tracking(ctx context.Context, remote string) (t tracking, err error) {
	t.config, err = s.repo.Config(ctx)
	if t.Remotes, t.Branch = t.config.Remotes(), s.repo.QuickBranch(); t.Branch == "" {
		return t, err
	}
	wanted := []string{remote, t.setting("pushremote"), t.config["remote.pushdefault"], t.setting("remote"), "origin"}
	if at := slices.IndexFunc(wanted, func(name string) bool { return slices.Contains(t.Remotes, name) }); remote != "" && at != 0 {
		return t, fmt.Errorf("there is no remote named %q", remote)
	} else if at >= 0 {
		t.Remote = wanted[at]
	} else if len(t.Remotes) == 1 {
		t.Remote = t.Remotes[0]
	}
	t.RemoteBranch = t.Branch
	if t.config["push.default"] == "upstream" && t.Remote == t.setting("remote") {
		t.RemoteBranch = cmp.Or(strings.TrimPrefix(t.setting("merge"), localRefs), t.Branch)
	}
	return t, err
}

// check says what keeps the branch from reaching a remote.
func (t tracking) check() error {
	switch {
	case len(t.Remotes) == 0:
		return errNoRemote
	case t.Branch == "":
		return errDetached
	}
	return nil
}

// transfer runs work with git's prompts going to the user.
func (m *Remotes) transfer(ctx context.Context, work func(context.Context, session) error) error {
	return m.transfers.run(ctx, func(ctx context.Context) error {
		s, err := m.repository.open(ctx)
		if err != nil {
			return err
		} else if key := s.UntrustedTransfer(ctx); key != "" {
			return fmt.Errorf("this repository's config names a program that git might run (%s); trust the folder first, in Settings under Approvals", key)
		}
		asking, done, err := m.prompts.Listen(ctx, s.Dir)
		if err != nil {
			return fmt.Errorf("cannot prepare for git's password prompts: %w", err)
		}
		defer done()
		// Git's prompts and failures are told apart by their English words.
		s.env = slices.Concat(s.env, asking, []string{"LANGUAGE=en"})
		return work(ctx, s)
	})
}

// reach runs a command that contacts a remote. It disables ext:: addresses, which run a command that the trust prompt would not show.
func (s session) reach(ctx context.Context, failure string, args ...string) error {
	_, err := s.execute(ctx, s.repo.Top(), s.env, nil, append([]string{"-c", "protocol.ext.allow=never"}, args...), failure)
	if err == nil || ctx.Err() != nil {
		return err
	}
	return withCause(err)
}

// fetch starts no hook, and stays out of submodules, whose config nobody has been asked to trust.
func (s session) fetch(ctx context.Context, args ...string) error {
	return s.reach(ctx, "git could not fetch", append([]string{"-c", "core.hooksPath=" + os.DevNull, "fetch", "--no-recurse-submodules"}, args...)...)
}

// Fetch brings every remote's branches up to date. It changes no file.
func (m *Remotes) Fetch(ctx context.Context) error {
	return m.transfer(ctx, func(ctx context.Context, s session) error {
		config, err := s.repo.Config(ctx)
		if err != nil {
			return err
		} else if len(config.Remotes()) == 0 {
			return errNoRemote
		}
		return s.fetch(ctx, "--all")
	})
}

// Push sends the current branch and no other, and publishes it if it is new. No config can make it force.
func (m *Remotes) Push(ctx context.Context, push gitapi.GitPush) error {
	return m.transfer(ctx, func(ctx context.Context, s session) error {
		t, err := s.tracking(ctx, push.Remote)
		switch err = cmp.Or(err, t.check()); {
		case err != nil:
			return err
		case t.Branch != push.Branch:
			return fmt.Errorf("the current branch is now %s, not %s; nothing was pushed", t.Branch, push.Branch)
		case s.repo.Head() == "":
			return errors.New("there is no commit to push yet")
		case t.Remote == "":
			return errors.New("this repository has several remotes; choose one with Publish branch")
		case s.repo.WouldPublishOurs():
			return errors.New("this branch includes the uncommitted changes that were copied into its worktree, so nothing was pushed. Use the worktree's Create branch, which leaves them out")
		}
		args := []string{"push"}
		if push.Overwrite != "" {
			args = append(args, "--force-with-lease="+localRefs+t.RemoteBranch+":"+push.Overwrite)
		}
		// With a remote of its own for pushing, the upstream is meant to be elsewhere.
		if t.setting("merge") == "" || t.setting("pushremote")+t.config["remote.pushdefault"] == "" {
			args = append(args, "--set-upstream")
		}
		return s.reach(ctx, "git could not push to "+t.target(), append(args, "--", t.Remote, localRefs+t.Branch+":"+localRefs+t.RemoteBranch)...)
	})
}

const maxOverwritten = 50

// Overwritten lists the latest commits that a forced push would take off a remote branch that is at tip.
func (m *Remotes) Overwritten(ctx context.Context, tip string) ([]gitapi.GitCommit, error) {
	s, err := m.repository.open(ctx)
	if err != nil {
		return nil, err
	}
	return s.repo.LogOf(ctx, "HEAD.."+tip, maxOverwritten)
}

// causes are tried in order, each with words that git, curl or ssh print for it.
var causes = []struct {
	advice string
	signs  []string
}{
	{"the remote branch has changed since you last fetched. Fetch, and look at its commits again", []string{"(stale info)"}},
	{"the remote branch has commits that you do not have. Pull, then push again", []string{"(fetch first)", "(non-fast-forward)"}},
	{"the remote rejected it, perhaps because the branch is protected", []string{"[remote rejected]"}},
	{"the branch is no longer on the remote", []string{"couldn't find remote ref"}},
	{"the host's key is unknown or has changed", []string{"Host key verification failed"}},
	{"the remote did not accept your credentials", []string{"Authentication failed", "Permission denied (", "Permission denied, please", "returned error: 401"}},
	{"your account does not have permission to do that", []string{"returned error: 403", "ERROR: Permission to"}},
	{"the remote cannot be reached. Check your connection and its address", []string{
		"Could not resolve", "Failed to connect", "Couldn't connect", "Connection refused", "timed out", "Network is unreachable", "No route to host",
	}},
	{"there is no repository at the remote's address, or you have no access to it", []string{"does not appear to be a git repository", "epository not found", "/' not found"}},
}

// withCause adds the cause to the first line of git's failure, above what git printed.
func withCause(err error) error {
	summary, output, _ := strings.Cut(err.Error(), "\n")
	for _, cause := range causes {
		if slices.ContainsFunc(cause.signs, func(sign string) bool { return strings.Contains(output, sign) }) {
			return fmt.Errorf("%s: %s\n%s", summary, cause.advice, output)
		}
	}
	return err
}
