package git

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"bottega/backend/internal/sourcecontrol/gitapi"

	gogit "github.com/go-git/go-git/v5"
)

// Log lists the latest commits of the current branch, newest first.
func (r *Repo) Log(ctx context.Context, limit int) ([]gitapi.GitCommit, error) {
	if r.Head() == "" {
		return nil, nil
	}
	if commits, err := r.libraryLog(limit); err == nil {
		return commits, nil
	}
	return r.LogOf(ctx, "HEAD", limit)
}

// LogOf lists the latest commits of a range, newest first.
func (r *Repo) LogOf(ctx context.Context, revisions string, limit int) ([]gitapi.GitCommit, error) {
	out, err := r.run(ctx, nil, "log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%an%n%at%n%B", "-n", strconv.Itoa(limit), "--end-of-options", revisions, "--")
	var commits []gitapi.GitCommit
	for record := range strings.SplitSeq(string(out), "\x00") {
		if fields := strings.SplitN(record, "\n", 4); len(fields) == 4 {
			commits = append(commits, gitapi.GitCommit{ID: fields[0], Author: fields[1], TimeMs: milliseconds(fields[2]), Message: strings.TrimSpace(fields[3])})
		}
	}
	return commits, err
}

func (r *Repo) libraryLog(limit int) (commits []gitapi.GitCommit, err error) {
	repo, err := r.library()
	if err != nil {
		return nil, err
	}
	history, err := repo.Log(&gogit.LogOptions{Order: gogit.LogOrderCommitterTime})
	if err != nil {
		return nil, err
	}
	defer history.Close()
	for len(commits) < limit {
		commit, err := history.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		} else if !utf8.ValidString(commit.Author.Name + commit.Message) {
			return nil, errors.New("only git converts a commit's encoding")
		}
		commits = append(commits, gitapi.GitCommit{
			ID: commit.Hash.String(), Author: commit.Author.Name, TimeMs: commit.Author.When.UnixMilli(), Message: strings.TrimSpace(commit.Message),
		})
	}
	return commits, nil
}

func milliseconds(unix string) int64 {
	seconds, _ := strconv.ParseInt(unix, 10, 64) // an unreadable date shows as 1970
	return seconds * 1000
}

// Changed lists what a commit did to its first parent.
func (r *Repo) Changed(ctx context.Context, commit string) ([]Delta, error) {
	return r.Between(ctx, r.CommitOf(commit+"^"), commit)
}

// Between lists how a commit differs from another, or from nothing when that is "".
func (r *Repo) Between(ctx context.Context, earlier, commit string) ([]Delta, error) {
	args := []string{"diff-tree", "-r", "-z", "--find-renames", "--root", "--no-commit-id", "--end-of-options"}
	if earlier != "" {
		args = append(args, earlier)
	}
	out, err := r.atTop().run(ctx, nil, append(args, commit, "--")...)
	var deltas []Delta
	for records := strings.Split(string(out), "\x00"); len(records) > 2; records = records[2:] {
		fields, from := strings.Fields(strings.TrimPrefix(records[0], ":")), ""
		if strings.HasPrefix(fields[4], Renamed) {
			from, records = records[1], records[1:]
		}
		deltas = append(deltas, newDelta(records[1], from, newEntry(fields[0], fields[2]), newEntry(fields[1], fields[3])))
	}
	return deltas, err
}

// atTop is for commands whose paths are relative to Top.
func (r *Repo) atTop() *Repo { return &Repo{top: r.top, dir: r.top, env: r.env, trusted: r.trusted} }

// Branches lists the local branches and then the remote ones that have no local twin, the latest first.
func (r *Repo) Branches(ctx context.Context) ([]gitapi.GitBranch, error) {
	out, err := r.run(ctx, nil, "for-each-ref", "--sort=-committerdate", "--format=%(HEAD)%00%(refname)%00%(committerdate:unix)%00%(symref)", "refs/heads", "refs/remotes")
	var local, remote []gitapi.GitBranch
	isLocal := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		if len(fields) != 4 || fields[3] != "" {
			continue
		}
		if name, ok := strings.CutPrefix(fields[1], "refs/heads/"); ok {
			local, isLocal[name] = append(local, gitapi.GitBranch{Name: name, Current: fields[0] == "*", TimeMs: milliseconds(fields[2])}), true
		} else {
			remote = append(remote, gitapi.GitBranch{Name: strings.TrimPrefix(fields[1], "refs/remotes/"), Remote: true, TimeMs: milliseconds(fields[2])})
		}
	}
	return append(local, slices.DeleteFunc(remote, func(branch gitapi.GitBranch) bool {
		_, name, _ := strings.Cut(branch.Name, "/")
		return isLocal[name]
	})...), err
}
