package checkout

import (
	"context"
	"os"
	"slices"
	"sync"

	"bottega/backend/escape"
	"bottega/backend/internal/store"
	"bottega/backend/internal/tools/files"
)

// maxWorkingFiles is how many of a chat's read or written files are checked for changes before each request.
const maxWorkingFiles = 50

// workingSet is those files, the latest first. It is kept in memory, so that a step costs no query.
type workingSet struct {
	mu    sync.Mutex
	files []workingFile
}

type workingFile struct {
	store.SeenFile
	// info is the file when it was last checked, or nil if it was missing. Neither is known after a restart.
	info    os.FileInfo
	checked bool
}

func (h *host) workingSet(chat string) *workingSet {
	set, known := h.working.Load(chat)
	if !known {
		fresh := &workingSet{}
		seen, _ := h.project.Store.LatestSeen(chat, maxWorkingFiles) // after an error, edits still detect stale files
		for _, file := range seen {
			fresh.files = append(fresh.files, workingFile{SeenFile: file})
		}
		set, _ = h.working.LoadOrStore(chat, fresh)
	}
	return set.(*workingSet)
}

// seenFiles is what a chat's file tools mark.
type seenFiles struct {
	store.Seen
	working *workingSet
}

func (s seenFiles) Mark(path, hash string) {
	s.Seen.Mark(path, hash)
	info, _ := os.Stat(path)
	s.working.mu.Lock()
	defer s.working.mu.Unlock()
	others := slices.DeleteFunc(s.working.files, func(file workingFile) bool { return file.Path == path })
	s.working.files = slices.Insert(others[:min(len(others), maxWorkingFiles-1)], 0, workingFile{store.SeenFile{Path: path, Hash: hash}, info, true})
}

// takeChanged returns the files that differ both from the last check and from what the model saw.
func (s *workingSet) takeChanged() (changed []workingFile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n := range s.files {
		file := &s.files[n]
		info, _ := os.Stat(file.Path)
		same := file.checked && !differs(file.info, info)
		if file.info, file.checked = info, true; !same && !files.Unchanged(file.Path, file.Hash) {
			changed = append(changed, *file)
		}
	}
	return changed
}

func differs(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return (a == nil) != (b == nil)
	}
	return a.Size() != b.Size() || !a.ModTime().Equal(b.ModTime())
}

// othersChanges tells a chat's model which of its files someone else has changed. Each change is reported once.
func (h *host) othersChanges(chat string) (notices []string) {
	for _, file := range h.workingSet(chat).takeChanged() {
		rel, inside := h.files.Rel(file.Path)
		if !inside {
			continue
		}
		if who := h.changedBy(chat, file.Path); who != "" && file.info == nil {
			notices = append(notices, who+" deleted or moved "+escape.Line(rel)+".")
		} else if who != "" {
			notices = append(notices, who+" changed "+escape.Line(rel)+" since you read it. Read it again before you edit it, and keep that change.")
		}
	}
	return notices
}

// changedBy is "" for a change that the chat knows of already.
func (h *host) changedBy(chat, abs string) string {
	author, told, err := h.review.Author(context.Background(), abs)
	entry, _ := h.project.Store.Entry(chat) // a subagent's changes are its parent's
	switch {
	case err != nil || told || author == chat || author != "" && author == entry.Parent:
		return ""
	case author == "":
		return "The user"
	}
	return "Another chat"
}
