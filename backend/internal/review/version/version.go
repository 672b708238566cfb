// Package version compares and merges the states of one file, byte for byte.
package version

import (
	"io/fs"

	"bottega/backend/internal/review/blob"
)

// Kind is what stands at a path. The numbers are stored.
type Kind int

// The kinds of state. A folder counts as Absent.
const (
	Absent Kind = iota
	File
	Link
	// Unkept is a file of which there is no copy. It is deleted or overwritten only if it is entirely the agent's.
	Unkept
	// Stored is a large file or a repository whose copy lies beside the database. Hash is its name there.
	Stored
)

// State is a file at one moment. Equal states have equal contents and permissions.
type State struct {
	Kind Kind `json:"kind,omitempty"`
	// Hash identifies a file's bytes or a link's target. For Unkept it only distinguishes states.
	Hash string      `json:"hash,omitempty"`
	Size int64       `json:"size,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

// Kept reports whether the state has a content in the store.
func (s State) Kept() bool { return s.Kind == File || s.Kind == Link }

func (s State) withMode(mode fs.FileMode) State {
	s.Mode = mode
	return s
}

func (s State) sameContent(other State) bool { return s.Kind == other.Kind && s.Hash == other.Hash }

// Store is where contents are kept.
type Store interface {
	Get(hash string) ([]byte, error)
	Put(hash string, compressed []byte) error
}

// Contents works on the states of one file. Derived contents stay in memory until Keep is called.
// After a failure to read the store, results are meaningless, and Err and Keep return the error.
type Contents struct {
	store  Store
	path   string
	data   map[string][]byte
	unkept map[string]bool
	texts  map[string]*document
	cells  map[string]*document
	err    error
}

// New starts work on the file at path, whose name says whether it is a notebook.
func New(store Store, path string) *Contents {
	return &Contents{
		store: store, path: path,
		data: map[string][]byte{}, unkept: map[string]bool{},
		texts: map[string]*document{}, cells: map[string]*document{},
	}
}

// Err is the first failure to read or write the store.
func (c *Contents) Err() error { return c.err }

// Data returns a state's content, if it has one.
func (c *Contents) Data(state State) []byte {
	data, loaded := c.data[state.Hash]
	if !loaded && state.Kept() && c.err == nil {
		data, c.err = c.store.Get(state.Hash)
		c.data[state.Hash] = data
	}
	return data
}

// File returns the state of a file that holds data.
func (c *Contents) File(data []byte, mode fs.FileMode) State {
	hash := blob.Hash(data)
	if _, known := c.data[hash]; !known {
		c.data[hash], c.unkept[hash] = data, true
	}
	return State{Kind: File, Hash: hash, Size: int64(len(data)), Mode: mode}
}

// Keep puts the contents of derived states into the store.
func (c *Contents) Keep(states ...State) error {
	for _, state := range states {
		if c.err == nil && c.unkept[state.Hash] {
			c.err = c.store.Put(state.Hash, blob.Compress(c.data[state.Hash]))
			delete(c.unkept, state.Hash)
		}
	}
	return c.err
}
