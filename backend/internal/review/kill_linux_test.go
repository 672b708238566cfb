package review

import (
	"path/filepath"
	"testing"
	"time"

	"bottega/backend/internal/store"
)

func TestWhatIsMovedAroundAKillIsNotDeletedUnasked(t *testing.T) {
	f := newFixture(t, false, "mkdir -p src ignored/photos ignored/notes; echo ignored/ > .gitignore; echo 1 > src/a; echo 2 > ignored/photos/a; echo 3 > ignored/notes/a; echo 4 > ignored/fetched")
	<-time.After(2 * clockTick) // so that these files are plainly older than the command
	f.kill("fetch", 1)
	f.outliveOwner()
	f.Run("mv src lib; mv ignored/photos ignored/notes .; touch notes/b made/b")
	f.reopen()
	f.wantPending("fetched:A1! lib/a:A1! made/a:A1 made/b:A1! notes/a:A1! notes/b:A1! photos/a:A1! src/a:D1")
}

func TestACommandThatTheFirstReleaseLeftOpenIsSettled(t *testing.T) {
	f := newFixture(t, false, "echo old | tee a > b")
	f.kill("command", 1)
	f.check(f.Close())
	db, err := store.Open(filepath.Join(f.dir, databaseFile), migrations)
	f.check(err)
	f.check(errorOf(db.Exec("ALTER TABLE commands DROP COLUMN started; PRAGMA user_version = 1")))
	f.check(db.Close())
	f.reopen()
	f.wantPending("a:M1 b:D1")
}
