package store

import (
	"context"
	"database/sql"
)

// Tx is a transaction.
// It replaces sql.Tx, which starts a goroutine for itself and for each query, and so costs more than most of our transactions.
// Rows must be closed before it ends.
type Tx struct{ conn *sql.Conn }

// Exec runs a statement that returns no rows.
func (tx Tx) Exec(query string, args ...any) (sql.Result, error) {
	return tx.conn.ExecContext(context.Background(), query, args...)
}

// Query runs one that returns rows.
func (tx Tx) Query(query string, args ...any) (*sql.Rows, error) {
	return tx.conn.QueryContext(context.Background(), query, args...)
}

// QueryRow runs one of whose rows the first is wanted.
func (tx Tx) QueryRow(query string, args ...any) *sql.Row {
	return tx.conn.QueryRowContext(context.Background(), query, args...)
}

// Transact commits all that work does, or none of it. A database has one connection,
// so work must use tx alone.
func Transact(db *sql.DB, work func(tx Tx) error) error {
	conn, err := db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	tx, committed := Tx{conn}, false
	if _, err := tx.Exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	defer func() {
		if !committed {
			_, _ = tx.Exec("ROLLBACK") // after some errors SQLite has done so itself
		}
	}()
	if err := work(tx); err != nil {
		return err
	}
	_, err = tx.Exec("COMMIT")
	committed = err == nil
	return err
}
