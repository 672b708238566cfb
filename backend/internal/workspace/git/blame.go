package git

import (
	"context"
	"fmt"
	"strings"

	"bottega/backend/internal/sourcecontrol/gitapi"
)

// Blame says which commit last changed each line that a file, named by its absolute path, has in HEAD.
func (r *Repo) Blame(ctx context.Context, abs string) (blame gitapi.GitBlame, err error) {
	out, err := r.run(ctx, nil, "blame", "--incremental", "--no-textconv", "--encoding=UTF-8", "HEAD", "--", abs)
	numbers, at, header := map[string]int{}, 0, true
	for line := range strings.Lines(string(out)) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if header {
			if _, known := numbers[key]; !known {
				numbers[key], blame.Commits = len(blame.Commits), append(blame.Commits, gitapi.GitCommit{ID: key})
			}
			var first, count int
			_, _ = fmt.Sscan(value, new(int), &first, &count) // without them it covers no line
			at, blame.Lines = numbers[key], append(blame.Lines, make([]int, max(0, first+count-1-len(blame.Lines)))...)
			for n := range count {
				blame.Lines[first-1+n] = at
			}
		}
		switch header = key == "filename"; key {
		case "author":
			blame.Commits[at].Author = value
		case "author-time":
			blame.Commits[at].TimeMs = milliseconds(value)
		case "summary":
			blame.Commits[at].Message = value
		}
	}
	return blame, err
}
