package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/fault"
	"bottega/internal/testkit"
)

var filled = []string{`CREATE TABLE t (text TEXT);
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100) INSERT INTO t SELECT hex(zeroblob(200)) FROM n`}

var must = testkit.Must

func openFilled(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := Open(path, filled)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// spoiled makes a database, and changes its bytes.
func spoiled(t *testing.T, spoil func([]byte) []byte) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "x.db")
	must(t, openFilled(t, path).Close())
	data, err := os.ReadFile(path)
	must(t, err)
	data = spoil(data)
	must(t, os.WriteFile(path, data, 0o600))
	return path, data
}

func readAll(db *sql.DB) error {
	_, err := collect(db, func(rows *sql.Rows, text *string) error { return rows.Scan(text) }, "SELECT text FROM t")
	return err
}

func expectSetAside(t *testing.T, path string, data []byte) (aside string) {
	t.Helper()
	must(t, readAll(openFilled(t, path)))
	told := TakeSetAside(filepath.Dir(path))
	if len(told) != 1 || TakeSetAside(filepath.Dir(path)) != nil {
		t.Fatalf("it was not told once: %q", told)
	}
	if kept, err := os.ReadFile(told[0]); err != nil || !bytes.Equal(kept, data) {
		t.Errorf("%s is not as it was found: %v", told[0], err)
	}
	return told[0]
}

func TestADatabaseThatCannotBeOpenedIsSetAsideWithItsLog(t *testing.T) {
	for name, spoil := range map[string]func([]byte) []byte{
		"garbage":  func(data []byte) []byte { return append([]byte("this is no database at all"), data...) },
		"one line": func([]byte) []byte { return []byte("garbage\n") },
		"one byte": func(data []byte) []byte { return data[:1] },
		"cut":      func(data []byte) []byte { return data[:len(data)/2] },
		"emptied":  func([]byte) []byte { return nil },
		"schema": func(data []byte) []byte {
			return bytes.Replace(data, []byte("CREATE TABLE"), []byte("CREATE TABLX"), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			path, data := spoiled(t, spoil)
			must(t, os.WriteFile(path+"-wal", []byte("the log"), 0o600))
			if log, err := os.ReadFile(expectSetAside(t, path, data) + "-wal"); string(log) != "the log" {
				t.Errorf("the log is %q: %v", log, err)
			}
		})
	}
}

func spoilLastPage(data []byte) []byte {
	copy(data[len(data)-4096:], bytes.Repeat([]byte{0xff}, 64))
	return data
}

func TestDamageMetLaterIsSetAsideOnceNobodyHasTheDatabaseOpen(t *testing.T) {
	path, data := spoiled(t, spoilLastPage)
	first := openFilled(t, path)
	if err := readAll(first); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "backed up") {
		t.Fatal(err)
	}
	second := openFilled(t, path)
	if kept := fault.Aside(filepath.Dir(path)); kept != nil {
		t.Fatalf("it was moved while in use: %q", kept)
	}
	must(t, errors.Join(first.Close(), second.Close()))
	expectSetAside(t, path, data)
}

func TestDamageThatACheckFindsIsSetAside(t *testing.T) {
	path, data := spoiled(t, spoilLastPage)
	if err := Check(path, filled); !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}
	expectSetAside(t, path, data)
}

func TestBusyReadOnlyFullAndNewerAreNotDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	db, other := openFilled(t, path), openFilled(t, path)
	refused := func(setting string) {
		t.Helper()
		if _, err := db.Exec(setting + "; INSERT INTO t SELECT text FROM t"); err == nil || isDamage(err) || exists(path+damagedMarkSuffix) {
			t.Errorf("after %s: %v", setting, err)
		}
	}
	must(t, Transact(other, func(Tx) error { refused("PRAGMA busy_timeout = 0"); return nil }))
	refused("PRAGMA max_page_count = 1")
	refused("PRAGMA query_only = ON")
	must(t, errors.Join(db.Close(), other.Close(), os.WriteFile(path+damagedMarkSuffix, nil, 0o600)))
	if _, err := Open(path, nil); !errors.Is(err, ErrNewer) || exists(path+damagedMarkSuffix) || fault.Aside(filepath.Dir(path)) != nil {
		t.Errorf("a sound database of a newer release: %v", err)
	}
}
