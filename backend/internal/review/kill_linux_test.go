package review

import (
	"testing"
	"time"

	"bottega/backend/internal/review/disk"
)

func TestWhatIsMovedAroundAKillIsNotDeletedUnasked(t *testing.T) {
	f := newFixture(t, false, "mkdir -p src ignored/photos ignored/notes; echo ignored/ > .gitignore; echo 1 > src/a; echo 2 > ignored/photos/a; echo 3 > ignored/notes/a; echo 4 > ignored/fetched")
	<-time.After(2 * disk.ClockTick) // so that these files are plainly older than the command
	f.kill("fetch", 1)
	f.outliveOwner()
	f.Run("mv src lib; mv ignored/photos ignored/notes .; touch notes/b made/b")
	f.reopen()
	f.wantPending("fetched:A1? lib/a:A1? made/a:A1 made/b:A1? notes/a:A1? notes/b:A1? photos/a:A1? src/a:D1?")
}

func TestAKilledTracedCommandKeepsItsChangesAndNoneOfTheUsers(t *testing.T) {
	f := newFixture(t, false, "echo data > .gitignore; mkdir data; echo old | tee a b c d > data/x")
	f.kill("traced", 1)
	f.outliveOwner()
	f.Run("echo mine | tee c new >> a; rm d")
	f.reopen()
	f.wantPending("a:M1? b:D1 data/x:D1")
	f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "a:conflict")
	f.equal(f.Run("cat b c data/x; ls | xargs"), "old\nmine\nold\na b c data new")
}

func TestAnEditJustAfterAKillIsNotTheCommands(t *testing.T) {
	f := newFixture(t, false, "echo old | tee a > b")
	f.kill("traced alone", 1)
	f.save("a", "mine\n")
	f.reopen()
	f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "a:conflict")
	f.equal(f.Run("cat a b | xargs"), "mine old")
}
