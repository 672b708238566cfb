package store

import (
	"path/filepath"
	"testing"
)

func TestAKeptStatementCanRunWithinItselfAndAfterAnError(t *testing.T) {
	db, err := Open(filepath.Join(t.TempDir(), "test.db"), []string{"CREATE TABLE t (n INTEGER PRIMARY KEY)"})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for step, n := range []int{1, 2, 2, 3} {
		if _, err := db.Exec("INSERT INTO t VALUES (?)", n); (err != nil) != (step == 2) {
			t.Fatalf("step %d gave %v", step, err)
		}
	}
	const above = "SELECT n FROM t WHERE n > ? ORDER BY n"
	var sum int
	err = Transact(db, func(tx Tx) error {
		rows, err := tx.Query(above, 0)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var n, first int
			if err := rows.Scan(&n); err != nil {
				return err
			}
			if err := tx.QueryRow(above, n-1).Scan(&first); err != nil {
				return err
			}
			sum += first
		}
		return rows.Err()
	})
	if err != nil || sum != 6 {
		t.Fatalf("the sum is %d, with %v", sum, err)
	}
}
