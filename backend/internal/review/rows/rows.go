// Package rows reads the results of SQL queries into slices.
package rows

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
)

// Querier is a database or a transaction.
type Querier interface {
	Exec(query string, args ...any) (sql.Result, error)
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// All returns a value for each row. fields says where in a value the columns go.
func All[T any](db Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	result, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	var values []T
	for result.Next() {
		var value T
		if err := result.Scan(fields(&value)...); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, result.Err()
}

// First returns the first row, or the zero value when there is none.
func First[T any](db Querier, fields func(*T) []any, query string, args ...any) (first T, err error) {
	values, err := All(db, fields, query, args...)
	if len(values) > 0 {
		first = values[0]
	}
	return first, err
}

// Column returns the rows of a query that has one column.
func Column[T any](db Querier, query string, args ...any) ([]T, error) {
	return All(db, func(value *T) []any { return []any{value} }, query, args...)
}

// JSON is a column that holds Of, encoded. To be read into, Of must be a pointer.
type JSON struct{ Of any }

// Scan decodes the column.
func (j JSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.Of)
}

// Value encodes the column.
func (j JSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.Of)
	return string(text), err
}
