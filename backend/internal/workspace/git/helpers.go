package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckAlone says which other program git might start while it changes the repository, if any: one
// of these hooks, the signing of a commit, or whatever a new repository inside the work tree names.
func (r *Repo) CheckAlone(ctx context.Context, hooks []string, commits, adds bool) error {
	out, err := r.run(ctx, nil, "config", "--list", "--show-scope", "-z")
	if err != nil {
		return err
	}
	common := r.line("rev-parse", "--git-common-dir")
	if !filepath.IsAbs(common) {
		common = filepath.Join(r.dir, common)
	}
	folder, signs := filepath.Join(common, "hooks"), false
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 2; fields = fields[2:] {
		switch key, value, _ := strings.Cut(fields[1], "\n"); {
		case fields[0] == "command": // our own
		case key == "core.hookspath":
			folder = r.configuredPath(value)
		case key == "commit.gpgsign":
			signs = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		case strings.HasPrefix(key, "hook.") && slices.Contains(hooks, value):
			return fmt.Errorf("git would run the `%s` hook", value)
		}
	}
	for _, hook := range hooks {
		if info, err := os.Stat(filepath.Join(folder, hook)); err == nil && info.Mode()&0o111 != 0 {
			return fmt.Errorf("git would run the `%s` hook", hook)
		}
	}
	if commits && signs {
		return errors.New("git would sign the commit with your key")
	}
	if !adds {
		return nil
	}
	untracked, err := r.run(ctx, nil, "ls-files", "--others", "--exclude-standard", "-z", "--", ":/")
	for name := range strings.SplitSeq(string(untracked), "\x00") {
		if strings.HasSuffix(name, "/") {
			return fmt.Errorf("git might add `%s`, another repository, whose config can name programs", name)
		}
	}
	return err
}

func (r *Repo) configuredPath(value string) string {
	if rest, inHome := strings.CutPrefix(value, "~/"); inHome {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(value) {
		return value
	}
	return filepath.Join(r.top, value)
}
