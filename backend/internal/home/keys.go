package home

import (
	"sync"

	"bottega/backend/fault"
)

// Keys are the API keys that have been used, which commands, traces and the log must not see.
type Keys struct{ noted sync.Map }

// Note adds keys.
func (k *Keys) Note(keys ...string) {
	for _, key := range keys {
		k.noted.Store(key, true)
		fault.Hide(key)
	}
}

// List returns every key.
func (k *Keys) List() (keys []string) {
	for key := range k.noted.Range {
		keys = append(keys, key.(string))
	}
	return keys
}
