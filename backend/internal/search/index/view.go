package index

import (
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/search/segment"
)

// view is the index at one moment. It never changes.
type view struct {
	model embed.Model
	parts []part
	// These count what is current.
	files, chunks, length int
}

// part is a segment, with the paths of those of its files that are current.
type part struct {
	*segment.Segment
	names      []string
	live       []bool
	liveChunks int
}

// publish shows searches what is stored now.
func (x *Index) publish() *view {
	gone := x.store.refresh()
	x.ledger.mu.Lock()
	names := make(map[segment.Key]string, len(x.ledger.entries))
	for name, known := range x.ledger.entries {
		names[known.Key] = name
	}
	x.ledger.mu.Unlock()
	v := &view{model: x.store.model}
	for _, open := range x.store.segments {
		p := part{Segment: open, names: make([]string, len(open.Files)), live: make([]bool, len(open.Files))}
		for n, file := range open.Files {
			if name, current := names[file.Key]; current && x.store.holders[file.Key] == open {
				delete(names, file.Key)
				p.names[n], p.live[n], p.liveChunks = name, true, p.liveChunks+int(file.Chunks)
				v.files, v.length = v.files+1, v.length+int(file.Length)
			}
		}
		v.parts, v.chunks = append(v.parts, p), v.chunks+p.liveChunks
	}
	x.show(v)
	for _, open := range gone {
		open.Close()
	}
	x.store.removeRetired()
	return v
}

// show waits for the searches that use the old view.
func (x *Index) show(v *view) {
	x.viewing.Lock()
	x.view = v
	x.viewing.Unlock()
	status := searchapi.IndexStatus{Files: v.files, Passages: v.chunks}
	for _, p := range v.parts {
		status.Bytes += p.Size()
	}
	if v.model != nil {
		status.Model = v.model.Name()
	}
	x.report(func(p *progress) { p.shown = status })
}
