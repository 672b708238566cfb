package index

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/mapped"
)

const (
	// modelHeadStart is how long to wait for the model before building a keyword index in the meantime.
	modelHeadStart = 3 * time.Second
	// modelRetry is how long to wait before retrying a model that failed.
	modelRetry = time.Minute
	gatherFor  = 300 * time.Millisecond
)

type loadedModel struct {
	model embed.Model
	err   error
}

// modelError is a failure of the model, as opposed to one of the disk.
type modelError struct{ error }

func (x *Index) loadModel() {
	var loaded loadedModel
	loaded.err = mapped.Guard(func() (err error) {
		loaded.model, err = x.options.OpenModel(x.ctx, func(received, size int64) {
			x.tick(func(p *progress) { p.received, p.size = received, size })
		})
		return err
	})
	x.models <- loaded
}

// retryModel tries in the background for a model that failed at least this long ago.
func (x *Index) retryModel(after time.Duration) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if failed := x.progress.modelFailed; !failed.IsZero() && time.Since(failed) >= after && x.ctx.Err() == nil {
		x.progress.modelFailed = time.Time{}
		x.running.Go(x.loadModel)
	}
}

func (x *Index) run() {
	x.ledger = loadLedger(x.options.Dir)
	defer x.ledger.save(x.options.Dir)
	defer x.useStore(nil)
	var waiters []waiter
	awaitsModel := x.options.OpenModel != nil
	if awaitsModel {
		select {
		case loaded := <-x.models:
			x.models <- loaded
		case <-time.After(modelHeadStart):
		case <-x.ctx.Done():
		}
	}
	for x.ctx.Err() == nil {
		if len(x.models) > 0 {
			awaitsModel = false
			x.adoptModel(<-x.models)
		}
		due, hurry := x.takeWork(len(waiters) > 0)
		x.attempt(due, hurry)
		waiters = slices.DeleteFunc(append(waiters, due.waiters...), func(w waiter) (served bool) {
			if served = !awaitsModel || !w.forModel; served {
				close(w.done)
			}
			return served
		})
		select {
		case loaded := <-x.models:
			x.models <- loaded
		case <-x.wake:
			x.linger()
		case <-x.ctx.Done():
		}
	}
}

// linger lets changes accumulate, unless a search is waiting for them.
func (x *Index) linger() {
	x.mu.Lock()
	hurry := x.hurry
	x.mu.Unlock()
	select {
	case <-hurry:
	case <-time.After(gatherFor):
	case <-x.ctx.Done():
	}
}

func (x *Index) takeWork(awaited bool) (due work, hurry <-chan struct{}) {
	x.mu.Lock()
	defer x.mu.Unlock()
	due, x.due, x.hurry = x.due, work{}, make(chan struct{})
	if awaited || len(due.waiters) > 0 {
		close(x.hurry)
	}
	return due, x.hurry
}

// attempt makes a pass, and a second one after what can be fixed: damage, or a model that fails.
func (x *Index) attempt(due work, hurry <-chan struct{}) {
	pass := func() error { return x.pass(due, hurry) }
	err := mapped.Guard(pass)
	if failure, failed := errors.AsType[modelError](err); failed && x.ctx.Err() == nil {
		x.adoptModel(loadedModel{err: failure.error})
		err = mapped.Guard(pass)
	} else if _, due.rebuild = errors.AsType[mapped.Fault](err); due.rebuild {
		err = mapped.Guard(pass)
	}
	x.finish(err)
}

func (x *Index) adoptModel(loaded loadedModel) {
	defer fault.Survive("opening the search index") // the next pass fails, and says so
	if loaded.model != nil || x.store == nil || x.store.model != nil {
		x.useStore(newStore(cmp.Or(x.options.Shared, x.options.Dir), loaded.model))
	}
	x.report(func(p *progress) {
		p.loading, p.building, p.size, p.modelProblem = false, true, 0, loaded.err
		if loaded.err != nil {
			p.modelFailed = time.Now()
		}
	})
}

// useStore closes the store in use, with its model.
func (x *Index) useStore(next *store) {
	x.show(&view{})
	if x.store != nil {
		x.store.forget()
		if x.store.model != nil {
			x.store.model.Close()
		}
	}
	x.store = next
}
