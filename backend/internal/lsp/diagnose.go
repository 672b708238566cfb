package lsp

import (
	"context"
	"errors"
	"slices"
	"time"

	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
)

// retryDelay is the pause before a request that a change has overtaken is sent again.
const retryDelay = 50 * time.Millisecond

// errAskAgain means that a push will not come: the file has been closed, or the server has begun to take requests instead.
var errAskAgain = errors.New("no report will be pushed")

func (sv *server) pulls(path string) bool {
	return (bool(sv.can.DiagnosticProvider) || sv.wrapsTsserver()) && !slices.Contains(sv.PushOnly, sv.Language(path))
}

// diagnose returns the server's diagnostics for its current text of a file, after it has received all other changes.
func (sv *server) diagnose(ctx context.Context, d *document) (problems []lspapi.Problem, err error) {
	for {
		var asked report
		var answer func(context.Context) ([]lspapi.Problem, error)
		err = sv.await(ctx, func() bool {
			if d.server == sv && d.unreadable == nil || d.version > 0 {
				asked, answer = report{opened: true, text: d.text, epoch: sv.epoch}, sv.question(d)
			}
			return true
		})
		if err == nil && answer == nil {
			err = errors.New("it changed while it was being checked")
		} else if err == nil {
			asked.problems, err = answer(ctx)
		}
		current := false
		sv.set.locked(func() {
			if current = err == nil && d.server == sv && d.text == asked.text; current && (sv.checks > 0 || sv.epoch == asked.epoch) {
				sv.answered(d.path, asked)
				problems = sv.withBuilt(d.path, asked.problems, true)
			}
		})
		if current || err != nil && !rpc.IsSuperseded(err) && !errors.Is(err, errAskAgain) {
			return problems, err
		}
		if err := pause(ctx, retryDelay); err != nil {
			return nil, err
		}
	}
}

func (sv *server) question(d *document) func(context.Context) ([]lspapi.Problem, error) {
	if !sv.pulls(d.path) {
		return sv.forceReport(d)
	}
	if d.version == 0 {
		sv.sync()
	}
	if !sv.can.DiagnosticProvider {
		return sv.askTsserver(d.path)
	}
	answer := sv.peer.Ask("textDocument/diagnostic", protocol.About(d.path))
	return func(ctx context.Context) ([]lspapi.Problem, error) {
		var result struct{ Items []protocol.Diagnostic }
		err := answer(ctx, &result)
		return sv.problems(d.path, result.Items), err
	}
}

// forceReport is for a server that only pushes diagnostics.
// It may stay silent about a file whose problems are unchanged, but always reports on a newly opened one.
// So the file is reopened, unless an identifiable report is already on its way.
func (sv *server) forceReport(d *document) func(context.Context) ([]lspapi.Problem, error) {
	var closed rpc.Answer
	if underWay := d.pushes == 0 && d.epoch == sv.epoch && (sv.versioned || d.reopened); !underWay {
		sv.closeFile(d)
		closed = sv.ping()
	}
	return func(ctx context.Context) (problems []lspapi.Problem, err error) {
		if closed != nil { // the server's report for the close must not be mistaken for the new report
			brief, cancel := context.WithTimeout(ctx, time.Second)
			_ = closed(brief, nil)
			cancel()
			sv.set.locked(sv.sync)
		}
		heard, pulls := 0, false
		more := func() bool {
			if pulls = sv.pulls(d.path); !pulls && d.server == sv && (d.pushes == heard || d.pushes == 0) {
				heard = d.pushes
				return false
			}
			heard, problems = d.pushes, d.pushed
			return true
		}
		// Some servers report in parts, syntax first, so wait for a pause.
		for err = sv.await(ctx, more); err == nil; {
			if pulls || heard == 0 {
				return nil, errAskAgain
			}
			brief, cancel := context.WithTimeout(ctx, sv.set.waits.furtherPush)
			err = sv.await(brief, more)
			if cancel(); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
				if heard > 0 {
					return problems, nil
				}
				err = sv.await(ctx, more)
			}
		}
		return nil, err
	}
}

// refreshAll is for a server that says that its answers may have changed.
func (sv *server) refreshAll() {
	sv.epoch++
	sv.refreshSoon()
}

// refreshSoon keeps the editor's diagnostics current, for a server that must be asked for them.
func (sv *server) refreshSoon() {
	if options := &sv.set.options; sv.refreshing || sv.Pushes || options.OnChange == nil || options.Unwatched != nil && options.Unwatched() {
		return
	}
	sv.refreshing = true
	sv.set.spawn(func() {
		asked := map[*document]int{}
		for d := sv.nextStale(asked); d != nil; d = sv.nextStale(asked) {
			ctx, cancel := context.WithTimeout(sv.life, sv.set.waits.answer)
			if _, err := sv.diagnose(ctx, d); errors.Is(err, context.DeadlineExceeded) {
				sv.set.locked(sv.checkResponsive)
			}
			cancel()
		}
	})
}

// nextStale takes the lock. It returns a file no more than once in an epoch, and when there is none the refreshing is over.
func (sv *server) nextStale(asked map[*document]int) *document {
	sv.set.mu.Lock()
	defer sv.set.mu.Unlock()
	for _, d := range sv.documents() {
		r, known := sv.shown[d.path]
		last, wasAsked := asked[d]
		if sv.checks == 0 && d.version > 0 && sv.pulls(d.path) && (!known || r.epoch != sv.epoch) && (!wasAsked || last != sv.epoch) {
			asked[d] = sv.epoch
			return d
		}
	}
	sv.refreshing = false
	return nil
}
