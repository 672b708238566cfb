package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// maxStatements bounds what is kept of queries whose text varies.
const maxStatements = 200

const settings = "PRAGMA busy_timeout = 30000; PRAGMA foreign_keys = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"

// connector is the path of a database. It opens connections that compile each query once. Compiling costs more than running most of ours.
type connector string

func (connector) Driver() driver.Driver { return &sqlite.Driver{} }

func (path connector) Connect(ctx context.Context) (driver.Conn, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(string(path)), "/")}
	plain, err := path.Driver().Open(address.String())
	if err != nil {
		return nil, err
	}
	c := &connection{plainConnection: plain.(plainConnection), path: string(path), idle: map[string]statement{}}
	if _, err := c.ExecContext(ctx, settings, nil); isDamage(err) {
		c.damage = err
	} else if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

type plainConnection interface {
	driver.Conn
	driver.SessionResetter
	driver.Validator
}

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// connection needs no lock, because database/sql uses it from one goroutine at a time.
type connection struct {
	plainConnection
	path string
	// damage fails every query. The connection stays open all the same, as closing would write to the file.
	damage error
	// idle lacks a statement while its rows are being read, so the same query may run within itself.
	idle map[string]statement
}

func (c *connection) take(query string) (statement, error) {
	if c.damage != nil {
		return nil, c.damage
	}
	if kept, ok := c.idle[query]; ok {
		delete(c.idle, query)
		return kept, nil
	}
	fresh, err := c.Prepare(query)
	if err != nil {
		return nil, noting(c.path, err)
	}
	return fresh.(statement), nil
}

func (c *connection) giveBack(query string, used statement) error {
	// Some pragmas act when they are compiled, not when they run.
	if _, twin := c.idle[query]; twin || len(c.idle) >= maxStatements || strings.HasPrefix(query, "PRAGMA") {
		return used.Close()
	}
	c.idle[query] = used
	return nil
}

func (c *connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	compiled, err := c.take(query)
	if err != nil {
		return nil, err
	}
	result, err := compiled.ExecContext(ctx, args)
	if err != nil {
		_ = compiled.Close() // it reports the same error again
		return nil, noting(c.path, err)
	}
	return result, c.giveBack(query, compiled)
}

func (c *connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	compiled, err := c.take(query)
	if err != nil {
		return nil, err
	}
	rows, err := compiled.QueryContext(ctx, args)
	if err != nil {
		_ = compiled.Close() // it reports the same error again
		return nil, noting(c.path, err)
	}
	return borrowedRows{rows, c, query, compiled}, nil
}

func (c *connection) Close() error {
	var failures []error
	for _, kept := range c.idle {
		failures = append(failures, kept.Close())
	}
	clear(c.idle)
	return errors.Join(append(failures, c.plainConnection.Close())...)
}

type borrowedRows struct {
	driver.Rows
	owner    *connection
	query    string
	compiled statement
}

func (r borrowedRows) Next(into []driver.Value) error {
	return noting(r.owner.path, r.Rows.Next(into))
}

func (r borrowedRows) Close() error {
	if err := r.Rows.Close(); err != nil {
		_ = r.compiled.Close() // it reports the same error again
		return err
	}
	return r.owner.giveBack(r.query, r.compiled)
}
