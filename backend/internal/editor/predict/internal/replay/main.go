// Replay measures the predictor that needs no model on the commits of git repositories, which are its arguments.
// It makes each commit's edits in order, accepts each right suggestion, and dismisses each wrong one.
package main

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/editor/predict"
)

// maxEdits leaves out the commits that a tool most likely made, of which one would outweigh hundreds.
const maxEdits = 200

type tally struct {
	commits, edits int
	// exact counts the right suggestions that left nothing to do in their line or hunk.
	shown, right, exact int
}

func main() {
	count := flag.Int("commits", 500, "how many of the latest commits to replay")
	flag.Parse()
	var total tally
	for _, dir := range flag.Args() {
		var own tally
		repo := openRepository(dir)
		for _, c := range repo.commits(*count) {
			own.replay(repo, c)
		}
		own.print(dir)
		total = tally{total.commits + own.commits, total.edits + own.edits, total.shown + own.shown, total.right + own.right, total.exact + own.exact}
	}
	total.print("all")
}

func (t *tally) print(name string) {
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
	fmt.Printf("%s: %d commits, %d edits, %d shown, %.1f%% right, %.1f%% exact, %.1f%% of edits covered\n",
		name, t.commits, t.edits, t.shown, percent(t.right, t.shown), percent(t.exact, t.shown), percent(t.exact, t.edits))
}

// session is the work on one commit.
type session struct {
	*tally
	repo    *repository
	tree    func() map[string]string
	files   map[string]*file
	visited []string
	history predict.History
}

func (t *tally) replay(repo *repository, c commit) {
	s := session{tally: t, repo: repo, tree: sync.OnceValue(func() map[string]string { return repo.tree(c.id) }), files: map[string]*file{}}
	edits := 0
	for _, m := range c.files {
		f, count := split(m.path, repo.blob(m.before), repo.blob(m.after))
		s.files[m.path], edits = f, edits+count
	}
	if edits > maxEdits {
		return
	}
	t.commits, t.edits = t.commits+1, t.edits+edits
	for _, m := range c.files {
		for f := s.files[m.path]; f.firstToDo() >= 0; {
			s.edit(f, f.firstToDo(), f.pieces[f.firstToDo()].goal)
		}
	}
}

// edit changes a piece, and follows the suggestions from there for as long as they are right.
func (s *session) edit(f *file, at int, changed string) {

	before := f.text()
	f.pieces[at].now, s.visited = changed, append(s.visited, f.path)
	text := f.text()
	s.history.Note(f.path, before, text)
	cursor := len(f.upTo(at)) + len(strings.TrimSuffix(changed, "\n"))
	suggestion, shown := s.history.Repeats().Next(f.path, text, cursor, func(yield func(string, string) bool) {
		for _, path := range predict.Neighbours(f.path, s.visited, slices.Collect(maps.Keys(s.tree()))) {
			if !yield(path, s.text(path)) {
				return
			}
		}
	})
	if !shown {
		return
	}
	s.shown++
	if f = s.files[suggestion.Path]; f != nil {
		if at, changed, right := f.judge(suggestion.Change); right {
			if s.right++; changed == f.pieces[at].goal {
				s.exact++
			}
			s.edit(f, at, changed)
			return
		}
	}
	s.history.Dismiss(suggestion)
}

func (s *session) text(path string) string {
	if f := s.files[path]; f != nil {
		return f.text()
	}
	return s.repo.blob(s.tree()[path])
}
