package brief

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/workspace/git"
)

const (
	maxStatusLines = 50
	maxOpenFiles   = 20
	maxRecentFiles = 10
	maxSelection   = 8000
	maxTerminals   = 20
	maxCommand     = 200
	maxLints       = 4500
	dateLabel      = "Date: "
	linkedWorktree = "This is a git worktree, so ignored files such as installed dependencies may be missing."
	// The model can run git itself, so a slow repository should not delay a request.
	gitTimeout = 3 * time.Second
)

// Setting is the context that stays the same for a whole chat, and is kept across summaries.
func (s Source) Setting(ctx context.Context) []Part {
	rules, skills := s.Library.Rules(), s.Library.Skills()
	for _, guide := range slices.Concat(rules, skills, s.Library.Subagents(), s.Library.Unread()) {
		s.Warn(guide.Problems()...)
	}
	return append([]Part{s.place(ctx), s.git(ctx), s.mcpServers(ctx), index(rules, skills)}, s.applying(rules, nil)...)
}

// editorParts describes what is open in the editor.
func (s Source) editorParts(editor *event.Editor) []Part {
	if editor == nil {
		return []Part{s.terminals(), s.lints()}
	}
	return []Part{s.terminals(), s.openFiles(*editor), s.cursor(editor.Cursor), s.lints()}
}

func (s Source) lints() Part {
	part := Part{tag: "linter_errors"}
	if s.Lints != nil {
		part.body = clip.Lines(s.Lints(), maxLints)
	}
	return part
}

func (s Source) place(ctx context.Context) Part {
	lines := []string{
		"OS: " + runtime.GOOS + " (" + runtime.GOARCH + ")",
		"Shell: " + s.Terminals.DescribeShell(ctx),
		"Workspace root: " + prompt.Name(s.Workspace.Root()),
		"Terminals folder: " + s.TerminalsDir,
		dateLabel + today(),
	}
	if s.HasLanguageServer(ctx) {
		lines = append(lines, languageServers)
	}
	if !s.CanSearch() {
		lines = append(lines, noWebSearch)
	}
	return Part{tag: "workspace", body: strings.Join(lines, "\n")}
}

func today() string { return time.Now().Format("Monday 2006-01-02") }

// FirstDay returns the date in the history's first message. Later dates are sent as updates.
func FirstDay(history []llm.Message) string {
	if len(history) > 0 {
		if _, rest, found := strings.Cut(history[0].Keep.Setting, "\n"+dateLabel); found {
			date, _, _ := strings.Cut(rest, "\n")
			return date
		}
	}
	return today()
}

func (s Source) git(ctx context.Context) Part {
	repo := git.Open(s.Workspace.Root())
	if repo == nil {
		return Part{tag: "git_state", body: "Git: not a repository"}
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	changes, err := repo.Status(ctx)
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.Code+" "+change.Path)
	}
	status := "\n" + list(lines, maxStatusLines)
	if err != nil {
		status = " unknown"
	} else if len(changes) == 0 {
		status = " clean"
	}
	branch := prompt.Name(cmp.Or(repo.Branch(), "unknown"))
	if repo.QuickBranch() == "" {
		branch = "none, detached at " + branch
	}
	if repo.IsLinked() {
		branch += "\n" + linkedWorktree
	}
	return Part{tag: "git_state", body: "Git branch: " + branch + "\nGit status:" + status}
}

// terminals omits an agent's idle terminals, because the model has already seen their results.
func (s Source) terminals() Part {
	var lines []string
	for _, terminal := range s.Terminals.List() {
		if terminal.Chat == "" || terminal.State == event.TerminalRunning || terminal.State == event.TerminalWaiting {
			lines = append(lines, fmt.Sprintf("%s.txt, in %s: %s", terminal.ID, terminal.Cwd, DescribeTerminal(terminal)))
		}
	}
	return Part{tag: "terminals", body: list(lines, maxTerminals)}
}

// DescribeTerminal says whose a terminal is and what it is doing.
func DescribeTerminal(terminal event.Terminal) string {
	text := "user, " + string(terminal.State)
	if terminal.Chat != "" {
		text = "agent, " + string(terminal.State)
	}
	if terminal.Command != "" {
		text += ", " + clip.Head(terminal.Command, maxCommand)
	}
	if terminal.ExitCode != nil {
		text += fmt.Sprintf(" (exit code %d)", *terminal.ExitCode)
	}
	return text
}

// isWithheld reports whether a file is hidden from the model unless the user mentions it, even when it is open in the window.
func (s Source) isWithheld(path string) bool {
	_, _, err := s.Library.Reach(path, false)
	return err != nil
}

func (s Source) openFiles(editor event.Editor) Part {
	body := list(slices.DeleteFunc(slices.Clone(editor.Open), s.isWithheld), maxOpenFiles)
	if recent := slices.DeleteFunc(slices.Clone(editor.Recent), s.isWithheld); len(recent) > 0 {
		body += "\n\nRecently viewed, now closed:\n" + list(recent, maxRecentFiles)
	}
	return Part{tag: "open_files", body: strings.TrimSpace(body)}
}

func (s Source) cursor(cursor *event.Cursor) Part {
	part := Part{tag: "editor_cursor"}
	switch {
	case cursor == nil || s.isWithheld(cursor.Path):
	case cursor.Selection == "":
		part.body = fmt.Sprintf("%s, line %d", prompt.Name(cursor.Path), cursor.StartLine)
	default:
		part.body = fmt.Sprintf("%s, lines %d-%d, selected:\n%s", prompt.Name(cursor.Path), cursor.StartLine, cursor.EndLine, clip.Lines(cursor.Selection, maxSelection))
	}
	return part
}
