package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bottega/backend/internal/search/mapped"
)

const (
	maxReaders = 4
	// manyFiles is where a pass becomes long enough to show, and to share between cores.
	manyFiles = 50
	// showEvery is how often a long pass makes what it has done searchable.
	showEvery    = time.Second
	filesPerShow = 15_000
)

// pass brings the index up to date.
func (x *Index) pass(due work, hurry <-chan struct{}) error {
	if x.store == nil {
		x.store = newStore(cmp.Or(x.options.Shared, x.options.Dir), nil)
	}
	if due.rebuild {
		x.show(&view{})
		x.store.forget()
		x.ledger.entries, due.rescan = map[string]entry{}, true
		_, _ = os.RemoveAll(x.options.Dir), os.RemoveAll(x.options.Shared) // Windows keeps what another process has mapped
	}
	differs, err := x.ledger.survey(x.ctx, x.options, due)
	if err != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.due.rescan = true
		return err
	}
	if !differs && x.store.whole {
		return nil
	}
	x.store.whole = false
	x.publish()
	names := x.lacking()
	if len(names) > manyFiles {
		x.report(func(p *progress) { p.building, p.done, p.total = true, 0, len(names) })
		defer debug.FreeOSMemory()
		defer x.ledger.save(x.options.Dir)
	}
	err = x.readAll(names, hurry)
	shown := x.publish()
	if x.store.whole = err == nil; x.store.whole && x.store.compact(shown) {
		x.publish()
	}
	return err
}

// lacking lists the files that have changed, or that no segment holds.
func (x *Index) lacking() (names []string) {
	for name, known := range x.ledger.entries {
		if known.Stamp == (stamp{}) || known.Key != 0 && !x.store.holds(known.Key) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// readAll indexes files on one core and, once a search waits, on several.
func (x *Index) readAll(names []string, hurry <-chan struct{}) error {
	ctx, stop := context.WithCancelCause(x.ctx)
	var (
		readers sync.WaitGroup
		taken   atomic.Int64
	)
	defer readers.Wait()
	defer stop(nil)
	ended := make(chan struct{}, maxReaders)
	read := func() {
		if err := mapped.Guard(func() error { return x.read(ctx, names, &taken) }); err != nil {
			stop(err)
		}
		ended <- struct{}{}
	}
	readers.Go(read)
	// Publishing costs in proportion to all files, so a larger workspace must do it less often.
	ticker := time.NewTicker(showEvery * time.Duration(1+len(names)/filesPerShow))
	defer ticker.Stop()
	for running := 1; running > 0; {
		select {
		case <-hurry:
			for hurry = nil; running < min(runtime.GOMAXPROCS(0), maxReaders, len(names)/manyFiles); running++ {
				readers.Go(read)
			}
		case <-ticker.C:
			x.publish()
		case <-ended:
			running--
		}
	}
	return context.Cause(ctx)
}

// read takes files from the list until none is left.
func (x *Index) read(ctx context.Context, names []string, taken *atomic.Int64) error {
	w := &writer{model: x.store.model, dir: x.store.dir, written: time.Now()}
	for n := taken.Add(1); n <= int64(len(names)) && ctx.Err() == nil; n = taken.Add(1) {
		name := names[n-1]
		text, known := readSource(x.options.Workspace.Abs(filepath.FromSlash(name)), name)
		// What was stored before, as on another branch or by another process, is not indexed again.
		if x.ledger.record(name, known); known.Key != 0 && !x.store.holds(known.Key) {
			if err := w.add(ctx, name, known.Key, text); err != nil {
				return explain(err)
			}
		}
		x.tick(func(p *progress) { p.done = min(p.done+1, p.total) })
	}
	return explain(w.write(ctx))
}

func explain(err error) error {
	if _, ofModel := errors.AsType[modelError](err); err == nil || ofModel {
		return err
	}
	return fmt.Errorf("it cannot be stored (%w); free some space, or set BOTTEGA_HOME to another folder", err)
}
