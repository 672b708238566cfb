package index

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"bottega/backend/internal/search/searchapi"
)

const tickEvery = 200 * time.Millisecond

type progress struct {
	loading, building     bool
	received, size        int64
	done, total           int
	problem, modelProblem error
	// modelFailed is zero while the model works, or is being tried.
	modelFailed time.Time
	// shown has the counts and the model of the view.
	shown    searchapi.IndexStatus
	reported time.Time
}

// Status describes the index as it is now.
func (x *Index) Status() searchapi.IndexStatus {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.progress.status()
}

func (p *progress) status() searchapi.IndexStatus {
	status := p.shown
	switch {
	case p.size > 0:
		status.State, status.Done, status.Total = searchapi.IndexDownloading, p.received, p.size
	case p.loading || p.building:
		status.State, status.Done, status.Total = searchapi.IndexBuilding, int64(p.done), int64(p.total)
	default:
		status.State = searchapi.IndexReady
	}
	if err := cmp.Or(p.problem, p.modelProblem); err != nil {
		status.Problem = err.Error()
	}
	return status
}

func (x *Index) report(change func(*progress)) { x.reportAfter(0, change) }

// tick is report for changes that come too often to announce each.
func (x *Index) tick(change func(*progress)) { x.reportAfter(tickEvery, change) }

func (x *Index) reportAfter(quiet time.Duration, change func(*progress)) {
	x.mu.Lock()
	before := x.progress.status()
	change(&x.progress)
	news := x.progress.status() != before && time.Since(x.progress.reported) >= quiet
	if news {
		x.progress.reported = time.Now()
	}
	x.mu.Unlock()
	if news && x.options.OnStatus != nil {
		x.options.OnStatus()
	}
}

// finish ends a pass.
func (x *Index) finish(err error) {
	if x.ctx.Err() != nil {
		return
	}
	if err == nil && x.ledger.overflows {
		err = fmt.Errorf("only the first %d files are indexed; name folders to leave out in .cursorindexingignore", maxFiles)
	}
	x.report(func(p *progress) { p.building, p.done, p.total, p.problem = x.due.rebuild, 0, 0, err })
}

// limits says, in sentences, why an answer may be poorer than it could be.
func (x *Index) limits(current, byMeaning bool, queryProblem error) (notes []string) {
	x.mu.Lock()
	p := x.progress
	x.mu.Unlock()
	switch {
	case p.problem != nil:
		notes = append(notes, fmt.Sprintf("The index is incomplete: %v.", p.problem))
	case !current && p.total > 0:
		notes = append(notes, fmt.Sprintf("The index is still being built (%d of %d files), so some files were not searched.", p.done, p.total))
	case !current && (p.building || !p.loading):
		notes = append(notes, "The index is still being built, so some files were not searched.")
	}
	switch problem := cmp.Or(queryProblem, p.modelProblem); {
	case byMeaning:
	case problem != nil:
		notes = append(notes, fmt.Sprintf("Searched by keywords only: %s.", strings.TrimSuffix(problem.Error(), ".")))
	case x.options.OpenModel == nil:
		notes = append(notes, "Searched by keywords only, since no embedding model is set.")
	case p.loading:
		notes = append(notes, "Searched by keywords only, since the embedding model has not been downloaded yet.")
	}
	return notes
}
