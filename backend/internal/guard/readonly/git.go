package readonly

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/workspace/git"
)

const (
	summaries = "--stat --shortstat --numstat --name-only --name-status --no-patch --quiet"
	diffFlags = digits + "pusbwzMCRW " + summaries + " --patch --cached --staged --color --no-color --word-diff --unified --exit-code --check " +
		"--summary --diff-filter --find-renames --no-renames --no-ext-diff --no-textconv --ignore-all-space --ignore-space-change --merge-base --relative"
	logFlags = diffFlags + " --oneline --graph --all --decorate --no-decorate --pretty --format --date --abbrev-commit --reverse --merges " +
		"--no-merges --first-parent --follow --left-right --branches --tags --remotes --count"
	logValued  = "nUSG --max-count --skip --since --until --after --before --author --grep"
	listValued = "--contains --merged --no-merged --points-at --sort --format"
)

var gitCommands = map[string]options{
	"status":     {"sbzu --short --branch --porcelain --untracked-files --ignored --no-renames", ""},
	"diff":       {diffFlags, "U"},
	"log":        {logFlags, logValued},
	"show":       {logFlags, logValued},
	"rev-list":   {logFlags, logValued},
	"shortlog":   {"sne --all --no-merges", ""},
	"blame":      {"wsle --porcelain --line-porcelain --date", "L"},
	"grep":       {"EFPinwvclhIo --line-number --ignore-case --cached", "eABC"},
	"ls-files":   {"cdmostz --cached --deleted --modified --others --stage --ignored --exclude-standard --error-unmatch", ""},
	"ls-tree":    {"dlrtz --name-only --long", ""},
	"rev-parse":  {"q --abbrev-ref --short --verify --quiet --show-toplevel --show-prefix --git-dir --is-inside-work-tree --symbolic-full-name", ""},
	"merge-base": {"--is-ancestor --all", ""},
	"describe":   {"--tags --always --long --abbrev", ""},
	"branch":     {"arv --all --remotes --verbose --list --show-current --no-color", listValued},
	"tag":        {"l --list", listValued},
	"remote":     {"v --verbose", ""},
	"stash list": {},
}

func (p place) git(words []string) (err error) {
	for len(words) > 1 && slices.Contains([]string{"-C", "--no-pager", "--no-optional-locks"}, words[0]) {
		if words[0] == "-C" {
			if p.dir, err = p.enter(words[1:2]); err != nil {
				return err
			}
			words = words[1:]
		}
		words = words[1:]
	}
	if len(words) > 1 && words[0] == "stash" {
		words = append([]string{"stash " + words[1]}, words[2:]...)
	}
	if len(words) == 0 {
		return unknown("git")
	}
	if writes, err := p.gitWrite(words); writes {
		return err
	}
	name := words[0]
	known, ok := gitCommands[name]
	if !ok {
		return unknown("git", name)
	}
	args, err := known.parse(slices.DeleteFunc(append([]string{"git " + name}, words[1:]...), func(word string) bool {
		return name == "status" && slices.Contains([]string{"-uall", "-uno", "-unormal"}, word) // a value that may be left out
	}))
	if err != nil {
		return err
	}
	if slices.Contains([]string{"branch", "tag", "remote"}, name) && len(args.operands) > 0 && !args.has("-l", "--list") {
		return unknown("git", name, args.operands[0])
	}
	shows := showsContent(name, args)
	p.costly = append(p.costly, func(ctx context.Context) error { return p.surveyGit(ctx, shows) })
	return each(args.operands, func(word string) error { return p.gitOperand(word, shows) })
}

func showsContent(name string, args arguments) bool {
	patch := args.has("-p", "-u", "-U", "-W", "-S", "-G", "--patch", "--unified", "--word-diff", "--check")
	switch name {
	case "status", "ls-files", "ls-tree", "shortlog":
		return false
	case "diff":
		return patch || !args.has(strings.Fields(summaries)...)
	}
	return patch || name == "show" || name == "blame" || name == "grep"
}

// gitOperand checks a word that may be a revision, a path, or both with a colon between.
func (p place) gitOperand(word string, shows bool) error {
	if !shows {
		return p.name(word)
	}
	if filepath.IsAbs(word) || slices.Contains(strings.Split(word, "/"), "..") {
		return fmt.Errorf("`%s` may make git compare files that it does not track", word)
	}
	if at := strings.LastIndexByte(word, ':'); at >= 0 && p.scope.Hidden(filepath.Join(p.dir, word[at+1:]), false) {
		p.Hidden = append(p.Hidden, word)
		return hiddenError{word}
	}
	return p.content(word)
}

func (p place) surveyGit(ctx context.Context, shows bool) error {
	survey, err := git.SurveyFrom(ctx, p.dir)
	if err != nil {
		return fmt.Errorf("the repository cannot be checked: %w", err)
	}
	if shows && git.Open(p.dir) == nil {
		return errors.New("there is no repository, so git might compare any files")
	}
	if at := slices.IndexFunc(survey.Programs, git.Program.StartsOnRead); at >= 0 {
		return fmt.Errorf("the repository's config makes git start a program (`%s`)", survey.Programs[at].Key)
	}
	if shows {
		if at := slices.IndexFunc(survey.Tracked, func(path string) bool { return p.scope.Hidden(path, false) }); at >= 0 {
			return fmt.Errorf("git tracks `%s`, which is hidden from the agent, and might show it", filepath.Base(survey.Tracked[at]))
		}
	}
	return nil
}
