package store

import "database/sql"

// Seen remembers which files a chat's model has read or written. Editing a message forgets those of the turns it drops.
type Seen struct {
	chats *Chats
	turn  Turn
}

// Seen records files as part of a turn.
func (c *Chats) Seen(turn Turn) Seen { return Seen{c, turn} }

// Hash identifies the content that the model last saw of a file.
func (s Seen) Hash(path string) (hash string, ok bool) {
	if waiting, ok := s.chats.marks.Load(mark{s.turn, path}); ok {
		return waiting.(string), true
	}
	err := s.chats.db.QueryRow("SELECT hash FROM seen WHERE chat = ? AND path = ? ORDER BY turn DESC LIMIT 1", s.turn.Chat, path).Scan(&hash)
	return hash, err == nil
}

// mark is the key of a hash that has not been stored yet.
type mark struct {
	turn Turn
	path string
}

// Mark notes that the model has seen a file. It is stored by the turn's next Append, with the tool's result.
func (s Seen) Mark(path, hash string) { s.chats.marks.Store(mark{s.turn, path}, hash) }

// storeMarks ignores errors, after which the model is only asked to read a file again.
func (c *Chats) storeMarks(tx Tx, turn Turn) {
	for key, hash := range c.marks.Range {
		if m := key.(mark); m.turn == turn {
			_, _ = tx.Exec("REPLACE INTO seen VALUES (?, ?, ?, ?)", turn.Chat, turn.Number, m.path, hash)
			c.marks.CompareAndDelete(m, hash)
		}
	}
}

// SeenFile is a file as a model last saw it.
type SeenFile struct{ Path, Hash string }

// LatestSeen returns the files that a chat's model has most recently read or written.
func (c *Chats) LatestSeen(chat string, limit int) ([]SeenFile, error) {
	return collect(c.db, func(rows *sql.Rows, file *SeenFile) error { return rows.Scan(&file.Path, &file.Hash, new(int)) },
		"SELECT path, hash, max(turn) AS latest FROM seen WHERE chat = ? GROUP BY path ORDER BY latest DESC LIMIT ?", chat, limit)
}
