package readonly

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/workspace/git"
)

// gitWrite is a git command that adds to a repository and loses none of the user's work.
type gitWrite struct {
	options
	// needs are options of which one must be given, since the command does something else without.
	needs []string
	hooks string
}

const (
	indexHooks  = "post-index-change"
	branchHooks = "reference-transaction post-checkout post-index-change"
	commitHooks = "pre-commit prepare-commit-msg commit-msg post-commit reference-transaction post-index-change"
)

var gitWrites = map[string]gitWrite{
	"add":      {options{"AuNv --all --update --intent-to-add --verbose", ""}, nil, indexHooks},
	"mv":       {options{"v --verbose", ""}, nil, indexHooks},
	"rm":       {options{"rq --cached --quiet --ignore-unmatch", ""}, nil, indexHooks},
	"commit":   {options{"aqs --all --quiet --signoff --allow-empty --no-edit", "m --message --author --date"}, nil, commitHooks},
	"branch":   {options{"q --quiet --no-track", ""}, nil, branchHooks},
	"checkout": {options{"q --quiet --no-track", "b"}, []string{"-b"}, branchHooks},
	"switch":   {options{"q --quiet --no-track", "c --create"}, []string{"-c", "--create"}, branchHooks},
}

// InspectGit is Inspect for a shell that may stage, commit and create branches in the repository of root.
// It reports false unless the command does some of that, and otherwise only reads. Confirm then says
// whether git would start another program, which would share those rights.
func InspectGit(command, dir, root string, scope Scope) (Report, bool) {
	file := parse(command)
	if file == nil || !scope.Readable(dir) || shells.Agent().IsPowerShell() {
		return Report{}, false
	}
	in := &inspection{scope: scope, source: command, repository: git.Open(root)}
	in.statements(file.Stmts, []string{dir})
	return in.Report, in.writesGit && in.Obstacle == ""
}

// gitWrite reports false for words that are not one of gitWrites.
func (p place) gitWrite(words []string) (bool, error) {
	name := words[0]
	write, known := gitWrites[name]
	repo := git.Open(p.dir)
	if !known || p.repository == nil || repo == nil || repo.Top() != p.repository.Top() {
		return false, nil
	}
	if at := slices.Index(words, "-F"); name == "commit" && at > 0 && at+1 < len(words) && words[at+1] == "-" { // the message is its input
		words = slices.Concat(words[:at], words[at+2:])
	}
	args, err := write.parse(words)
	switch {
	case err != nil:
		return false, nil
	// A starting point may change files, and makes git note in its config what the branch tracks.
	case write.needs != nil && (!args.has(write.needs...) || len(args.operands) > 0), name == "branch" && len(args.operands) != 1:
		return false, nil
	}
	p.writesGit = true
	p.costly = append(p.costly,
		func(ctx context.Context) error { return p.surveyGit(ctx, false) },
		func(ctx context.Context) error {
			return repo.CheckAlone(ctx, strings.Fields(write.hooks), name == "commit", name == "add")
		})
	return true, each(args.operands, p.content)
}

// quotedText returns the text of a here-document in which nothing is expanded.
func quotedText(redirect *syntax.Redirect) (text string, ok bool) {
	if redirect.Op != syntax.Hdoc || redirect.N != nil || redirect.Hdoc == nil || len(redirect.Word.Parts) != 1 {
		return "", false
	}
	quoted, ok := redirect.Word.Parts[0].(*syntax.SglQuoted)
	return redirect.Hdoc.Lit(), ok && !quoted.Dollar && syntax.ValidName(quoted.Value)
}

// commitMessage returns the value of "$(cat <<'EOF' … EOF)", which is how models write a message of several lines.
func commitMessage(word *syntax.Word) (text string, ok bool) {
	quotes, ok := word.Parts[0].(*syntax.DblQuoted)
	if !ok || len(word.Parts) != 1 || len(quotes.Parts) != 1 {
		return "", false
	}
	inner, ok := quotes.Parts[0].(*syntax.CmdSubst)
	if !ok || inner.Backquotes || inner.TempFile || inner.ReplyVar || len(inner.Stmts) != 1 || len(inner.Stmts[0].Redirs) != 1 {
		return "", false
	}
	call, ok := inner.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" {
		return "", false
	}
	redirect := inner.Stmts[0].Redirs[0]
	if text, ok = quotedText(redirect); !ok {
		return "", false
	}
	// Bash may end the substitution where the parser does not: at "EOF)", and in macOS's 3.2 at any ")".
	if runtime.GOOS == "darwin" && strings.Contains(text, ")") && strings.ContainsAny(text, "$`\"") {
		return "", false
	}
	end := redirect.Word.Parts[0].(*syntax.SglQuoted).Value
	return strings.TrimRight(text, "\n"), !strings.Contains("\n"+text, "\n"+end)
}
