// Package blob keeps file contents by hash, compressed. They live in review's database, so
// that a content and the rows that name it are committed together.
package blob

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"bottega/backend/internal/review/rows"
)

// Schema creates the table of a Store.
const Schema = `CREATE TABLE blobs (hash TEXT PRIMARY KEY, data BLOB NOT NULL);`

// Neither constructor fails with these options.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithZeroFrames(true), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil)
		return d
	})
)

// Hash names a content.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Compress returns what Put takes. It is safe for concurrent use.
func Compress(data []byte) []byte { return encoder().EncodeAll(data, nil) }

// gitPrefix starts a row that names a git object. No compressed content starts so.
const gitPrefix = "git:"

// InGit returns what Put takes for a content that git is sure to keep under this id.
func InGit(id string) []byte { return []byte(gitPrefix + id) }

// Store reads and writes contents within one transaction.
type Store struct {
	Tx rows.Querier
	// ReadGit returns a git object.
	ReadGit func(id string) ([]byte, error)
}

// Put keeps a compressed content, unless it is there already.
func (s Store) Put(hash string, compressed []byte) error {
	_, err := s.Tx.Exec(`INSERT OR IGNORE INTO blobs VALUES (?, ?)`, hash, compressed)
	return err
}

// Get returns a content, having checked that it is intact.
func (s Store) Get(hash string) ([]byte, error) {
	var compressed []byte
	if err := s.Tx.QueryRow(`SELECT data FROM blobs WHERE hash = ?`, hash).Scan(&compressed); err != nil {
		return nil, fmt.Errorf("cannot read the backup %.12s: %w", hash, err)
	}
	if id, inGit := bytes.CutPrefix(compressed, []byte(gitPrefix)); inGit {
		return s.takeFromGit(hash, string(id))
	}
	data, err := decoder().DecodeAll(compressed, nil)
	if err != nil || Hash(data) != hash {
		return nil, fmt.Errorf("the backup %.12s is damaged", hash)
	}
	return data, nil
}

// takeFromGit keeps a copy, since a content that is read once is read often.
func (s Store) takeFromGit(hash, id string) ([]byte, error) {
	data, err := s.ReadGit(id)
	if err != nil || Hash(data) != hash {
		return nil, errors.Join(fmt.Errorf("the repository no longer has the object %.12s", id), err)
	}
	_, _ = s.Tx.Exec(`UPDATE blobs SET data = ? WHERE hash = ?`, Compress(data), hash) // after an error, the next read asks git again
	return data, nil
}

// Sizes returns the compressed size of every content.
func (s Store) Sizes() (map[string]int64, error) {
	type item struct {
		hash string
		size int64
	}
	items, err := rows.All(s.Tx, func(i *item) []any { return []any{&i.hash, &i.size} }, `SELECT hash, length(data) FROM blobs`)
	sizes := make(map[string]int64, len(items))
	for _, i := range items {
		sizes[i.hash] = i.size
	}
	return sizes, err
}

// Delete removes a content.
func (s Store) Delete(hash string) error {
	_, err := s.Tx.Exec(`DELETE FROM blobs WHERE hash = ?`, hash)
	return err
}

// Usage is how many bytes of the database are in use.
func Usage(db rows.Querier) (bytes int64, err error) {
	err = db.QueryRow(`SELECT (page_count - freelist_count) * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&bytes)
	return bytes, err
}
