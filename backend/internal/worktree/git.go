package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/arrange"
	"bottega/backend/internal/workspace/git"
)

// Git's modes for what is not an ordinary file.
const (
	modeNone       = "000000"
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

var ourIdentity = []string{"GIT_AUTHOR_NAME=Bottega", "GIT_AUTHOR_EMAIL=" + git.OurEmail, "GIT_COMMITTER_NAME=Bottega", "GIT_COMMITTER_EMAIL=" + git.OurEmail}

// repo runs git in one working tree, with no hooks.
type repo struct {
	ctx context.Context
	dir string
	env []string
	// hooks is an empty folder. git-lfs fails if it is the null device.
	hooks string
	// scratch holds the temporary files of the worktree whose lock is held.
	scratch string
}

// mainRepo opens the repository of the project's own folder.
func (s *Set) mainRepo(ctx context.Context) (repo, error) {
	found := git.Open(s.Root)
	if found == nil {
		return repo{}, errors.New("a worktree needs a git repository, and this folder is not in one; create one with `git init` and make a commit")
	}
	if _, err := exec.LookPath("git"); err != nil {
		return repo{}, errors.New("a worktree needs git, which is not installed or is not on PATH")
	}
	env, err := s.Environment(ctx)
	if err != nil {
		return repo{}, err
	}
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	r := repo{ctx: ctx, dir: found.Top(), env: env, hooks: filepath.Join(s.Dir, "no-hooks")}
	if r.hasOwnFilters() && s.Untrusted(ctx) {
		return r, errors.New("this repository's git config names filter programs, which a worktree needs; trust the folder in Settings, under Approvals, or pass --trust")
	}
	return r, os.MkdirAll(r.hooks, 0o700)
}

func (r repo) hasOwnFilters() bool {
	programs, _ := git.Open(r.dir).Programs(r.ctx) // a config that cannot be read stops git too
	return slices.ContainsFunc(programs, func(p git.Program) bool { return strings.HasPrefix(p.Key, "filter.") })
}

func (r repo) at(dir string) repo {
	r.dir = dir
	return r
}

func (r repo) below(path string) repo { return r.at(r.abs(path)) }

func (r repo) abs(path string) string { return filepath.Join(r.dir, filepath.FromSlash(path)) }

func (r repo) with(env ...string) repo {
	r.env = slices.Concat(r.env, env)
	return r
}

func (r repo) feed(input string, args ...string) (string, error) {
	options := []string{"-c", "core.hooksPath=" + r.hooks, "-c", "submodule.recurse=false", "-c", "checkout.workers=0", "-c", "core.safecrlf=false", "-c", "core.longpaths=true"}
	out, complaint, err := git.Command{Dir: r.dir, Env: r.env, Args: append(options, args...), Input: []byte(input)}.Run(r.ctx)
	if err != nil {
		err = cmp.Or(r.ctx.Err(), fmt.Errorf("git %s failed (%w): %s", args[0], err, strings.TrimSpace(complaint)))
	}
	return string(out), err
}

func (r repo) run(args ...string) error {
	_, err := r.feed("", args...)
	return err
}

func (r repo) line(args ...string) (string, error) {
	out, err := r.feed("", args...)
	return strings.TrimSpace(out), err
}

// fields is for a command with -z.
func (r repo) fields(args ...string) ([]string, error) {
	out, err := r.feed("", args...)
	return splitFields(out), err
}

func splitFields(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// resolve returns "" for a name that git does not know.
func (r repo) resolve(name string) string {
	id, _ := r.line("rev-parse", "--verify", "--quiet", "--end-of-options", name)
	return id
}

// commit creates one of Bottega's own commits, which no branch will contain.
func (r repo) commit(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range slices.Compact(parents) {
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	return r.with(ourIdentity...).line(args...)
}

func refOf(id string) string { return "refs/bottega/worktrees/" + id }

// keep adds a tree and some commits to what a worktree's ref protects.
func (r repo) keep(id, tree string, commits ...string) error {
	const most = 200 // for one command line
	for {
		now := commits[:min(len(commits), most)]
		kept, err := r.commit(tree, "Keep the work of a Bottega worktree", append([]string{r.resolve(refOf(id))}, now...)...)
		if err == nil {
			err = r.run("update-ref", refOf(id), kept)
		}
		if commits = commits[len(now):]; err != nil || len(commits) == 0 {
			return err
		}
	}
}

func (r repo) tempDir() (string, error) {
	if err := os.MkdirAll(r.scratch, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(r.scratch, "")
}

// writeTree returns the tree of a temporary index, which starts as a copy of the file from, if there is one, and which fill changes.
func (r repo) writeTree(from string, fill func(repo) error) (string, error) {
	dir, err := r.tempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	if workspace.Exists(from) {
		err = arrange.Copy(from, index) // with its time, by which git knows which entries to distrust
	}
	if r = r.with("GIT_INDEX_FILE=" + index); err == nil {
		err = fill(r)
	}
	if err != nil {
		return "", err
	}
	return r.line("write-tree", "--missing-ok")
}

// entry is a file in a tree.
type entry struct{ mode, id string }

// edit returns a tree with other entries at some paths.
func (r repo) edit(tree string, entries map[string]entry) (string, error) {
	if len(entries) == 0 {
		return tree, nil
	}
	var lines strings.Builder
	for path, e := range entries {
		fmt.Fprintf(&lines, "%s %s\t%s\x00", e.mode, e.id, path)
	}
	return r.writeTree("", func(r repo) (err error) {
		if tree != "" {
			err = r.run("read-tree", tree)
		}
		if err == nil {
			_, err = r.feed(lines.String(), "update-index", "-z", "--index-info")
		}
		return err
	})
}

// delta is a path that differs between two trees.
type delta struct {
	path          string
	before, after entry
}

func (d delta) isSubmodule() bool {
	return d.before.mode == modeSubmodule || d.after.mode == modeSubmodule
}

func (r repo) diff(before, after string) (deltas []delta, err error) {
	fields, err := r.fields("diff-tree", "-r", "-z", "--no-renames", before, after)
	for pair := range slices.Chunk(fields, 2) {
		if about := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(about) == 5 && len(pair) == 2 {
			deltas = append(deltas, delta{pair[1], entry{about[0], about[2]}, entry{about[1], about[3]}})
		}
	}
	return deltas, err
}

// read returns an entry as it is stored or, with a path, as git would write it there.
func (r repo) read(e entry, path string) (disk.Content, error) {
	if e.mode == modeNone {
		return disk.Content{}, nil
	}
	args := []string{"cat-file", "blob", e.id}
	if path != "" && e.mode != modeLink {
		args = []string{"cat-file", "--filters", "--path=" + path, e.id}
	}
	data, err := r.feed("", args...)
	return disk.Content{Exists: true, Link: e.mode == modeLink, Data: []byte(data)}, err
}

// store is the reverse of read.
func (r repo) store(data []byte, path string) (string, error) {
	args := []string{"hash-object", "-w", "--stdin"}
	if path != "" {
		args = append(args, "--path="+path)
	}
	id, err := r.feed(string(data), args...)
	return strings.TrimSpace(id), err
}

// entryOf stores a content that is to take the place of a delta's earlier one.
func (r repo) entryOf(c disk.Content, d delta) (e entry, err error) {
	e, filtered := entry{mode: modeNone}, d.path
	switch {
	case c.Link:
		e.mode, filtered = modeLink, ""
	case c.Exists && d.before.mode == modeExecutable:
		e.mode = modeExecutable
	case c.Exists:
		e.mode = modeFile
	}
	e.id, err = r.store(c.Data, filtered)
	return e, err
}
