package review

import (
	"testing"

	"bottega/backend/internal/review/reviewapi"
)

// slowCommand makes a change of unknown author.
func (f *fixture) slowCommand(script string) {
	f.quick = 0
	command := f.begin("make")
	f.Run(script)
	f.end(command)
}

func TestAChangeOfUnknownAuthorIsPendingAgainOnceWhatOverwroteItHasGone(t *testing.T) {
	for name, revert := range map[string]func(f *fixture, turn int64){
		"reject":  func(f *fixture, _ int64) { f.done(f.Reject(f.ctx, hunk("f", 1), false)) },
		"restore": func(f *fixture, turn int64) { f.done(f.Restore(f.ctx, chat, turn, false)) },
		"agent":   func(f *fixture, _ int64) { f.write("f", lines("mine 1 two 3 4 5 six")) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, false, "seq 6 > f")
			f.slowCommand("sed -i 's/2/two/; s/6/six/' f")
			turn := f.checkpoint()
			f.write("f", lines("1 agent 3 4 5 six"))
			f.wantPending("f:M2?")
			f.Run("sed -i '1i mine' f")
			f.reopen()
			f.check(f.locked(f.ctx, (*heldLock).collect))
			revert(f, turn)
			f.wantFile("f", lines("mine 1 two 3 4 5 six"))
			f.wantPending("f:M2?")
			f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "f:conflict")
			f.done(f.Reject(f.ctx, nil, true))
			f.wantFile("f", lines("mine 1 2 3 4 5 6"))
			f.wantPending("")
		})
	}
}

func TestEachOverwrittenVersionOfUnknownAuthorComesBackInTurn(t *testing.T) {
	f := newFixture(t, false, "echo original > f")
	f.slowCommand("echo first > f")
	f.slowCommand("echo second > f")
	f.write("f", "agent\n")
	for _, want := range []string{"second\n", "first\n"} {
		decided, err := f.Reject(f.ctx, nil, true)
		f.done(decided, err)
		f.contains(decided.Warnings, "pending again: f.")
		f.wantFile("f", want)
		f.done(f.Undo(f.ctx, false))
		f.done(f.Reject(f.ctx, []reviewapi.Target{{Path: "f"}}, true))
		f.wantPending("f:M1?")
	}
	f.done(f.Reject(f.ctx, nil, true))
	f.wantFile("f", "original\n")
	f.wantPending("")
}

func TestAcceptingWhatOverwroteAChangeOfUnknownAuthorAcceptsBoth(t *testing.T) {
	f := newFixture(t, false, "seq 6 > f")
	f.slowCommand("sed -i s/2/two/ f")
	f.write("f", lines("1 agent 3 4 5 six"))
	f.done(f.Accept(f.ctx, hunk("f", 1)))
	f.rejectAll()
	f.wantFile("f", lines("1 agent 3 4 5 6"))
}
