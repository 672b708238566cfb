// Package store keeps data in SQLite under versioned schemas.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrNewer means that the data was written by a later release.
var ErrNewer = errors.New("it was written by a newer version of Bottega; update Bottega to open it")

// Open opens or creates a database that other processes may have open too. A damaged one is set aside: see TakeSetAside.
// migrations[n] takes the schema from version n to n+1; a released one is never edited.
func Open(path string, migrations []string) (*sql.DB, error) {
	db, err := open(path, migrations)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return db, nil
}

func open(path string, migrations []string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite does not wait for a busy database while it switches to WAL.
	opening := flock.New(path + ".lock")
	if err := opening.Lock(); err != nil {
		return nil, err
	}
	defer opening.Close()

	var err error
	if wasEmptied(path) {
		err = setAside(path, nil)
	} else {
		err = checkIfMarked(path)
	}
	if err != nil {
		return nil, err
	}
	db := connect(path)
	if err = migrate(db, path, migrations); isDamage(err) {
		if err = setAside(path, db); err == nil {
			db = connect(path)
			err = migrate(db, path, migrations)
		}
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func connect(path string) *sql.DB {
	db := sql.OpenDB(connector(path))
	db.SetMaxOpenConns(1)
	return db
}

func migrate(db *sql.DB, path string, migrations []string) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return ErrNewer
	} else if version == len(migrations) {
		return nil
	}
	for ; version < len(migrations); version++ {
		err := Transact(db, func(tx Tx) error {
			_, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1))
			return err
		})
		if err != nil {
			return fmt.Errorf("upgrading to version %d: %w", version+1, err)
		}
	}
	return os.WriteFile(path+madeSuffix, nil, 0o600)
}
