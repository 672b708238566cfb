package engine

import (
	"context"
	"os"
	"sync"

	"bottega/backend/escape"
	"bottega/backend/internal/tools/files"
)

// maxWorkingFiles is how many of the files that a chat has read or written are checked before each request.
const maxWorkingFiles = 50

// workingFiles has, by chat, each of those files as it was when last checked.
type workingFiles struct{ byChat sync.Map }

// othersChanges tells a chat's model, once for each change, of its files that somebody else has changed.
func (h chatHost) othersChanges(chat string) (notices []string) {
	seen, _ := h.store.LatestSeen(chat, maxWorkingFiles) // or else an edit still finds out
	stored, _ := h.working.byChat.Load(chat)
	checked, _ := stored.(map[string]os.FileInfo)
	now := make(map[string]os.FileInfo, len(seen))
	for _, file := range seen {
		info, _ := os.Stat(file.Path)
		before, known := checked[file.Path]
		now[file.Path] = info
		if rel, inside := h.files.Rel(file.Path); inside && (!known || differs(before, info)) && !files.Unchanged(file.Path, file.Hash) {
			if who := h.changedBy(chat, file.Path); who != "" && info == nil {
				notices = append(notices, who+" deleted or moved "+escape.Line(rel)+".")
			} else if who != "" {
				notices = append(notices, who+" changed "+escape.Line(rel)+" since you read it. Read it again before you edit it, and keep that change.")
			}
		}
	}
	h.working.byChat.Store(chat, now)
	return notices
}

func differs(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return (a == nil) != (b == nil)
	}
	return a.Size() != b.Size() || !a.ModTime().Equal(b.ModTime())
}

// changedBy is "" for a change that the chat knows of already.
func (h chatHost) changedBy(chat, abs string) string {
	author, told, err := h.review.Author(context.Background(), abs)
	entry, _ := h.store.Entry(chat) // a subagent's changes are its parent's
	switch {
	case err != nil || told || author == chat || author != "" && author == entry.Parent:
		return ""
	case author == "":
		return "The user"
	}
	return "Another chat"
}
