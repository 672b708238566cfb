package store

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"bottega/backend/fault"
)

const (
	// damagedMarkSuffix marks a database in which a query has met damage.
	damagedMarkSuffix = ".suspect"
	// madeSuffix marks one that has had its tables, so that an emptied file is not taken for a new one.
	madeSuffix = ".made"
	// noticesFile records that a damaged database was renamed, until a front end has shown that.
	noticesFile = "notices.txt"
)

// ErrDamaged is the error for a corrupt database. One that is busy, read-only, full or newer is not damaged.
var ErrDamaged = errors.New("the database is damaged")

var errEmptied = fmt.Errorf("%w: the file is empty", ErrDamaged)

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func isDamage(err error) bool {
	return errors.Is(err, ErrDamaged) || codeOf(err) == codes.SQLITE_CORRUPT || codeOf(err) == codes.SQLITE_NOTADB
}

// noting passes a query's error on. After damage, it has the database checked when that is next opened.
func noting(path string, err error) error {
	if err == nil || !isDamage(err) {
		return err
	}
	if !exists(path + damagedMarkSuffix) {
		fault.Log("%s: %v", path, err)
		_ = os.WriteFile(path+damagedMarkSuffix, nil, 0o600) // after an error, the next query that meets the damage tries again
	}
	return fmt.Errorf("%s: %w (%w). Close this folder in every window, then open it or run the command again: "+
		"the file will be backed up and replaced with a new one", path, ErrDamaged, err)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// wasEmptied must be asked before SQLite, which takes a file of no bytes, or of one, for a new database and deletes its log.
func wasEmptied(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() <= 1 && (exists(path+madeSuffix) || exists(path+"-wal"))
}

// verify reads the whole database.
func verify(db *sql.DB) error {
	var verdict string
	if err := db.QueryRow("PRAGMA integrity_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", ErrDamaged, strings.Join(strings.Fields(verdict), " "))
}

// checkIfMarked checks a marked database, and renames it if it is really damaged.
// It is not renamed while another process has it open, because that process's later writes would be lost.
func checkIfMarked(path string) error {
	if !exists(path + damagedMarkSuffix) {
		return nil
	}
	db := connect(path)
	defer db.Close()
	_, err := db.Exec("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE; ROLLBACK")
	if err == nil {
		err = verify(db)
	}
	if isDamage(err) {
		return setAside(path, db)
	} else if err == nil {
		return os.Remove(path + damagedMarkSuffix)
	}
	return nil // it is busy or cannot be written, and Open says so if that matters
}

// setAside moves the files while db, if there is one, has them open. SQLite then leaves them as they
// are, where it would otherwise fold the log into the damaged file on closing.
func setAside(path string, db *sql.DB) error {
	move := func() (string, error) { return fault.SetAside(path, "-wal", "-shm", "-journal") }
	aside, err := move()
	if db != nil {
		if _ = db.Close(); err != nil { // Windows moves no open file
			aside, err = move()
		}
	}
	if err != nil {
		return fmt.Errorf("%w, and cannot be moved out of the way: %w", ErrDamaged, err)
	}
	_, _ = os.Remove(path+damagedMarkSuffix), os.Remove(path+madeSuffix)
	notices, err := os.OpenFile(filepath.Join(filepath.Dir(path), noticesFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(notices, filepath.Base(aside))
	return errors.Join(err, notices.Close())
}

// TakeSetAside returns, once, the paths under which Open has set aside the databases of a folder.
func TakeSetAside(dir string) (paths []string) {
	names, err := os.ReadFile(filepath.Join(dir, noticesFile))
	if err != nil {
		return nil
	}
	_ = os.Remove(filepath.Join(dir, noticesFile)) // at worst it is told twice
	for _, name := range strings.Fields(string(names)) {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// Check reads the whole of a database. Damage that it finds is set aside when the database is next opened.
func Check(path string, migrations []string) error {
	if wasEmptied(path) {
		return errEmptied
	}
	db := connect(path)
	defer db.Close()
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err == nil && version > len(migrations) {
		return ErrNewer
	}
	return noting(path, verify(db))
}

// CheckChats is Check for the chats in a workspace's data folder.
func CheckChats(dir string) error { return Check(filepath.Join(dir, chatsFile), chatMigrations) }
