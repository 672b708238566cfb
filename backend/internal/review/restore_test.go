package review

import (
	"crypto/rand"
	"testing"
)

// twoTurns has the agent change line 2 of f in each of two turns, and line 6 in the second.
func twoTurns(t *testing.T) (f *fixture, first, second int64) {
	f = newFixture(t, false, "seq 7 > f")
	first = f.checkpoint()
	f.write("f", lines("1 A 3 4 5 6 7"))
	second = f.checkpoint()
	f.write("f", lines("1 B 3 4 5 six 7"))
	return f, first, second
}

func TestRestoreLeavesEarlierTurnsPending(t *testing.T) {
	f, first, second := twoTurns(t)
	f.save("f", lines("1 B 3 mine 5 six 7"))
	plan, err := f.PlanRestore(f.ctx, chat, second)
	f.check(err)
	f.equal(plan.Files, "[{f modified 2 2 false false @@ -1,7 +1,7 @@\n 1\n-B\n+A\n 3\n mine\n 5\n-six\n+6\n 7\n}]")
	f.done(f.Restore(f.ctx, chat, second, false))
	f.wantFile("f", lines("1 A 3 mine 5 6 7"))
	f.wantPending("f:M1")
	for _, checkpoint := range []int64{first, second} {
		f.done(f.Restore(f.ctx, chat, checkpoint, false))
		f.wantFile("f", lines("1 2 3 mine 5 6 7"))
		f.wantPending("")
	}
}

func TestRestoreOfAcceptedChangesLeavesNothingPending(t *testing.T) {
	f, first, _ := twoTurns(t)
	f.done(f.Accept(f.ctx, nil))
	f.command("sed -i s/B/C/ f; mkdir d; touch d/new")
	latest := f.tree()
	f.done(f.Restore(f.ctx, chat, first, false))
	f.equal(f.Run("ls; xargs < f"), "f\n1 2 3 4 5 6 7")
	f.wantPending("")

	f.write("other", "x")
	f.rejectAll()
	f.done(f.UndoRestore(f.ctx, false))
	f.equal(f.tree(), latest)
	f.wantPending("d/new:A1 f:M1")
	f.contains(errorOf(f.UndoRestore(f.ctx, false)), "no restore to undo")
}

func TestRestoreDoesNotReviveWhatWasRejected(t *testing.T) {
	f, _, second := twoTurns(t)
	f.rejectAll()
	f.done(f.Restore(f.ctx, chat, second, false))
	f.wantFile("f", lines("1 2 3 4 5 6 7"))
}

func TestRestoreKeepsOthersWork(t *testing.T) {
	f, first, _ := twoTurns(t)
	f.check(f.Writer("other").Write(f.ctx, []Edit{f.edit("f", lines("1 B 3 theirs 5 six 7"))}))
	f.done(f.Restore(f.ctx, chat, first, false))
	f.wantFile("f", lines("1 2 3 theirs 5 6 7"))
	f.wantPending("f:M1")

	f.done(f.Undo(f.ctx, false))
	f.done(f.Accept(f.ctx, nil))
	f.save("f", lines("1 mine 3 theirs 5 six 7"))
	f.equal(f.refusals(f.Restore(f.ctx, chat, first, false)), "f:conflict")
	f.wantFile("f", lines("1 mine 3 theirs 5 six 7"))
}

func TestLastTurn(t *testing.T) {
	f, _, _ := twoTurns(t)
	f.checkpoint()
	f.write("g", "x")
	files := f.pending().Files
	f.equal([]bool{files[0].LastTurn, files[1].LastTurn}, []bool{false, true})
}

func TestOldCheckpointsAreCollected(t *testing.T) {
	f, first, second := twoTurns(t)
	f.check(errorOf(f.db.Exec(`UPDATE journal SET time = 0`)))
	f.check(f.collectDaily(f.ctx))
	f.contains(errorOf(f.Restore(f.ctx, chat, first, false)), "no longer available")
	f.done(f.Restore(f.ctx, chat, second, false))
	f.rejectAll()
	f.wantFile("f", lines("1 2 3 4 5 6 7"))
}

func TestACrowdedStoreDropsHistoryButNotBaselines(t *testing.T) {
	f := newFixture(t, false, "echo original > f")
	f.snapshot.Quota = 2 << 20
	first, noise := f.checkpoint(), make([]byte, 200<<10)
	for range 20 {
		f.checkpoint()
		_, _ = rand.Read(noise)
		command := f.begin("generate")
		f.save("f", string(noise))
		f.end(command)
	}
	var stored int64
	f.check(f.db.QueryRow(`SELECT sum(length(data)) FROM blobs`).Scan(&stored))
	f.equal(stored < f.snapshot.Quota, true)
	f.contains(errorOf(f.PlanRestore(f.ctx, chat, first)), "no longer available")
	f.rejectAll()
	f.wantFile("f", "original\n")
}

func TestRestoreAsksBeforeItRemovesAnEditThatARejectBroughtBack(t *testing.T) {
	f := newFixture(t, false, "")
	first := f.checkpoint()
	f.write("f", lines("A"))
	f.save("f", lines("A mine"))
	f.command("rm f")
	f.write("f", lines("B"))
	f.done(f.Reject(f.ctx, nil, true))
	f.wantFile("f", lines("A mine"))
	f.refusals(f.Restore(f.ctx, chat, first, false))
	f.wantFile("f", lines("A mine"))
}

func TestUndoingAnAcceptKeepsAnEditThatAnUnknownAuthorOverwrote(t *testing.T) {
	f := newFixture(t, false, "")
	f.traced = false
	f.write("f", lines("A"))
	f.save("f", lines("A mine"))
	f.done(f.Accept(f.ctx, nil))
	f.quick = 0
	command := f.begin("serve")
	f.save("f", lines("B"))
	f.end(command)
	f.done(f.Undo(f.ctx, false))
	f.contains(f.diffOf("f").Before, "mine")
}
