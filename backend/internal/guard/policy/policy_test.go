//go:build unix

package policy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/guard/rules"
	"bottega/backend/internal/workspace/workspacetest"
)

type fixture struct {
	*workspacetest.Folder
	t                    *testing.T
	rules                []event.Rule
	noSandbox            error
	untrustedGit         bool
	elsewhere, terminals string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Folder: workspacetest.New(t), t: t}
	f.Run(`git init -q; mkdir -p data/terminals private .cursor; touch a .env private/p data/keys.json real.json
		echo private/ > .cursorignore; ln -s ../real.json .cursor/mcp.json`)
	f.elsewhere, _ = filepath.EvalSymlinks(t.TempDir())
	f.terminals = f.Abs("data/terminals")
	return f
}

func (f *fixture) judge(level setting.Approve, effects tool.Effects) Verdict {
	access := map[string]event.Access{"boxed": event.SandboxAccess, "online": event.NetworkAccess}
	return Gate{
		Workspace: f.Workspace, Readable: []string{f.terminals}, Private: []string{f.Abs("data")},
		Level:          func() setting.Approve { return level },
		Rules:          func() []event.Rule { return f.rules },
		Sandbox:        func() error { return f.noSandbox },
		Scripts:        func() []string { return []string{f.Abs("gate.py")} },
		UntrustedGit:   func(context.Context) bool { return f.untrustedGit },
		TerminalAccess: func(id string) event.Access { return access[id] },
	}.Judge(f.t.Context(), effects)
}

// expect takes the verdicts at ask, auto and all: "refuse", or the access with ? if it needs approval.
func (f *fixture) expect(effects tool.Effects, want string) {
	f.t.Helper()
	var got []string
	for _, level := range []setting.Approve{setting.ApproveAsk, setting.ApproveAuto, setting.ApproveAll} {
		verdict, word := f.judge(level, effects), "run"
		if effects.Command != "" && effects.Terminal == "" {
			word = string(verdict.Access)
		}
		if verdict.Refusal != nil {
			word = "refuse"
		} else if verdict.Question != nil {
			word += "?"
		}
		got = append(got, word)
	}
	if strings.Join(got, " ") != want {
		f.t.Errorf("%+v: %v, want %s", effects, got, want)
	}
}

func (f *fixture) reads(path string) tool.Effects { return tool.Effects{Reads: []string{f.Abs(path)}} }
func (f *fixture) writes(path string) tool.Effects {
	return tool.Effects{Writes: []string{f.Abs(path)}}
}

func (f *fixture) runs(command string, wants event.Access, inherited ...string) tool.Effects {
	return tool.Effects{Command: command, Dir: f.Root(), Wants: wants, Inherited: inherited}
}

func TestFiles(t *testing.T) {
	f := newFixture(t)
	for _, effects := range []tool.Effects{f.reads("."), f.reads(".git/config"), f.reads("data/terminals/1.txt"), f.writes("a"), f.writes("..x"), f.writes(".env.new")} {
		f.expect(effects, "run run run")
	}
	for _, path := range []string{f.elsewhere + "/x", "data/terminals/new.txt", ".git", "sub/.GIT/hooks/x", ".cursor/hooks.json", "real.json", ".cursorignore", "gate.py"} {
		f.expect(f.writes(path), "run? run? run")
	}
	f.expect(f.reads(f.elsewhere), "run? run? run")
	f.expect(f.reads("data/keys.json"), "run? run? run")
	for _, effects := range []tool.Effects{f.reads(".env"), f.reads("private"), f.reads("private/p"), f.writes(".env")} {
		f.expect(effects, "refuse refuse refuse")
	}
}

func TestCommands(t *testing.T) {
	f := newFixture(t)
	f.expect(f.runs("ls", ""), "read sandbox full")
	f.expect(f.runs("make", ""), "full? sandbox full")
	f.expect(f.runs("make", event.NetworkAccess), "full? network? full")
	f.expect(f.runs("make", event.FullAccess), "full? full? full")
	f.expect(f.runs("cat .env", ""), "full? sandbox? full")
	f.expect(tool.Effects{Command: "ls", Dir: f.elsewhere}, "full? sandbox full")

	f.untrustedGit = true
	f.expect(f.runs("git status", ""), "read read full")
	f.expect(f.runs("git status; make", ""), "full? sandbox? full")

	f.noSandbox = errors.New("it is not installed")
	f.expect(f.runs("ls", ""), "read read full")
	f.expect(f.runs("make", ""), "full? full? full")
	if question := f.judge(setting.ApproveAuto, f.runs("make", "")).Question; !strings.Contains(question.Detail, "not installed") {
		t.Errorf("the question does not say why: %+v", question)
	}
}

func TestTerminals(t *testing.T) {
	f := newFixture(t)
	f.expect(tool.Effects{Terminal: "boxed", Command: "y"}, "run? run run")
	f.expect(tool.Effects{Terminal: "online", Command: "y"}, "run? run? run")
	f.expect(tool.Effects{Terminal: "users", Command: "ls"}, "run? run? run")
	f.expect(tool.Effects{Terminal: "online", EndsTerminal: true}, "run run run")
	f.expect(tool.Effects{Terminal: "users", EndsTerminal: true, EndsUserTerminal: true}, "run? run? run")
}

func TestARuleForACommandCoversThatAlone(t *testing.T) {
	f := newFixture(t)
	smoke := f.runs("make smoke ENV=x | tail -n 5", event.NetworkAccess, "STAGE=1")
	f.rules = []event.Rule{*f.judge(setting.ApproveAuto, smoke).Question.Always}
	f.expect(smoke, "full? network full")
	f.expect(f.runs("make smoke", event.FullAccess), "full? full? full")
	for _, effects := range []tool.Effects{
		f.runs("make smoke; curl x", event.NetworkAccess), f.runs("make smoke > log", event.NetworkAccess), f.runs("PATH=. make smoke", event.NetworkAccess),
		f.runs("make smoke $(curl x)", event.NetworkAccess), f.runs("make smoke", event.NetworkAccess, "PATH=."), f.runs("make smoke", event.NetworkAccess, "functions"),
	} {
		f.expect(effects, "full? network? full")
	}
}

func TestARuleForAPathStaysNarrow(t *testing.T) {
	f := newFixture(t)
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME"))
	offered := func(effects tool.Effects) *event.Rule { return f.judge(setting.ApproveAuto, effects).Question.Always }
	if rule := offered(f.reads(home + "/notes.txt")); rule.Pattern != home+"/notes.txt" {
		t.Errorf("for a file in the home folder: %+v", rule)
	}
	if offered(f.reads(home)) != nil || offered(f.reads("data/keys.json")) != nil || offered(f.writes(".git/config")) != nil {
		t.Error("a rule was offered for the home folder, our own files or .git")
	}
	f.rules = []event.Rule{*offered(f.reads(f.elsewhere + "/x"))}
	f.expect(f.reads(f.elsewhere+"/sub/y"), "run run run")
	f.expect(f.writes(f.elsewhere+"/x"), "run? run? run")
	f.rules = []event.Rule{{Kind: event.WriteRule, Pattern: "/"}}
	f.expect(f.writes(f.elsewhere+"/x"), "run run run")
	f.expect(f.writes(f.elsewhere+"/.git/config"), "run? run? run")
	f.expect(f.writes("data/approvals.json"), "run? run? run")
}

func TestAChainIsOfferedARuleForEachPart(t *testing.T) {
	f := newFixture(t)
	chain := f.runs("python3 -m venv .venv && .venv/bin/pip install -e . 2>&1 | tail -n 3 && npm install a && npm install b", event.NetworkAccess)
	f.rules = f.judge(setting.ApproveAuto, chain).Question.Offered()
	if got := fmt.Sprint(f.rules); got != "[{network python3 -m venv .venv} {network .venv/bin/pip install -e .} {network npm install *}]" {
		t.Error(got)
	}
	f.expect(chain, "full? network full")
	if offered := f.judge(setting.ApproveAuto, f.runs("make a && ./b "+strings.Repeat("x", 300), event.NetworkAccess)).Question.Offered(); offered != nil {
		t.Errorf("rules that leave a part out were offered: %v", offered)
	}
}

func TestEverydayGitGetsANarrowPermission(t *testing.T) {
	f := newFixture(t)
	everyday := []string{
		"git add -A && git commit -qm 'Fix it' && git status --short", "git checkout -b fix", "git switch -c fix", "git branch fix", "git rm --cached a",
		"git commit -m \"$(cat <<'EOF'\nDon't (ever) fail\n\nWhy.\nEOF\n)\"", "git commit -F - <<'EOF'\nFix\nEOF",
	}
	for _, command := range everyday {
		f.expect(f.runs(command, ""), "full? git? full")
		f.expect(f.runs(command, event.FullAccess), "full? git? full")
	}
	f.rules = f.judge(setting.ApproveAuto, f.runs("git add a", "")).Question.Offered()
	for _, command := range everyday {
		f.expect(f.runs(command, ""), "full? git full")
	}
	for _, command := range []string{
		"git add a && make", "git add a > .git/commondir", "git -c core.hooksPath=. commit -m x", "GIT_DIR=x git add a", "git commit --amend -m x", "git commit -F .env",
		"git commit -m \"$(make)\"", "git commit -m \"$(cat <<EOF\n$(make)\nEOF\n)\"", "git commit -F - <<EOF\n$(make)\nEOF", "git add -f a", "git add .env",
		"git checkout a", "git checkout -b fix origin/main", "git branch -D main", "git config a.b c", "git rebase -i main", "git stash", "git push",
	} {
		f.expect(f.runs(command, event.FullAccess), "full? full? full")
	}
	f.expect(f.runs("git commit -m x", "", "GIT_AUTHOR_NAME=Bo"), "full? full? full")
}

func TestGitThatWouldStartAProgramAsksForFullRights(t *testing.T) {
	for setup, why := range map[string]string{
		"mkdir h; touch h/pre-commit; chmod +x h/pre-commit; git config core.hooksPath h": "`pre-commit` hook",
		"touch .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg":                     "`commit-msg` hook",
		"git config --global commit.gpgsign true":                                         "sign",
		"git config filter.x.clean ./x":                                                   "filter.x.clean",
		"git init -q sub":                                                                 "another repository",
		"mv .git elsewhere; echo gitdir: elsewhere > .git":                                "may belong to another folder",
	} {
		f := newFixture(t)
		f.Run(setup)
		f.rules = []event.Rule{rules.Git}
		verdict := f.judge(setting.ApproveAuto, f.runs("git add -A && git commit -m x", ""))
		if verdict.Access != event.FullAccess || verdict.Question == nil || !strings.Contains(verdict.Question.Detail, why) {
			t.Errorf("%s: %s, %+v", setup, verdict.Access, verdict.Question)
		}
	}
}

func TestAClickApprovesOnlyWhatTheCardShowed(t *testing.T) {
	f := newFixture(t)
	for want, effects := range map[string]tool.Effects{
		"full? network full":  f.runs("make > log", event.NetworkAccess, "STAGE=1"),
		"full full full":      f.runs("git commit -m x", event.FullAccess),
		"full? network? full": f.runs("make", event.NetworkAccess, "PATH=."),
		"full? full? full":    f.runs("cat .env", event.FullAccess),
	} {
		effects.Approved, effects.Exactly = true, true
		f.expect(effects, want)
	}
}
