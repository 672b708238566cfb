package review

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/version"
)

func (t *txn) diff(path string, scope reviewapi.Scope) (reviewapi.FileDiff, error) {
	files, err := t.withOtherHalves(path)
	if err != nil {
		return reviewapi.FileDiff{}, err
	}
	n := slices.IndexFunc(files, func(f ledger.File) bool { return f.Path == path })
	tracker, record := t.tracker(path), files[n].Record
	part, err := t.partOf(tracker, files[n], scope)
	if err != nil {
		return reviewapi.FileDiff{}, err
	} else if part.Hunks.Hunks() == 0 {
		return reviewapi.FileDiff{}, fmt.Errorf("%s no longer has a pending change", shown(path))
	}
	if part.Base != record.Base {
		record.Base, files[n].Summary = part.Base, summarise(part)
	}
	summaries, err := t.summaries(files)
	if err != nil {
		return reviewapi.FileDiff{}, err
	}
	hunks, mixed := part.Hunks, part.Mixed
	if from := summaries[n].MovedFrom; from != "" {
		record.Base = files[slices.IndexFunc(summaries, func(s reviewapi.PendingFile) bool { return s.Path == from })].Base
		hunks = tracker.Compare(record.Base, record.Disk)
		mixed = slices.Repeat(mixed, hunks.Hunks())
	}
	diff := reviewapi.FileDiff{
		File: summaries[n], Hunks: hunks.Describe(), Cells: hunks.WholeNotebook(), Notes: append(hunks.Notes(), sizeNotes(files[n])...),
		BeforeSize: record.Base.Size, AfterSize: record.Disk.Size,
	}
	if diff.File.Kind = hunks.Kind(); diff.Cells != nil {
		diff.File.Kind = reviewapi.NotebookContent
	}
	if diff.File.Kind != reviewapi.NotebookContent {
		diff.Before, diff.After = tracker.Shown(record.Base), tracker.Shown(record.Disk)
	}
	for n := range diff.Hunks {
		diff.Hunks[n].Mixed = mixed[n]
	}
	return diff, tracker.Err()
}

// withOtherHalves returns a file together with those that it may have been moved from or to, in order.
func (t *txn) withOtherHalves(path string) ([]ledger.File, error) {
	file, err := t.ledger.File(path)
	if err != nil {
		return nil, err
	}
	file.Path = path
	source := file
	if file.Disk.Kind != version.Absent {
		if file.MovedFrom == "" {
			return []ledger.File{file}, nil
		}
		if source, err = t.ledger.File(file.MovedFrom); err != nil {
			return nil, err
		}
	}
	files, err := t.ledger.MovedFrom(shown(source.Path))
	files = append(files, file, source)
	slices.SortFunc(files, func(a, b ledger.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b ledger.File) bool { return a.Path == b.Path }), err
}

func sizeNotes(file ledger.File) []string {
	switch {
	case file.Disk.Kind == version.Unkept && file.Agent != file.Disk:
		return []string{"It cannot be rejected: " + errUnkept.Error() + "."}
	case file.Disk.Kind == version.Unkept:
		return []string{"This version is too large to back up, so a reject cannot be undone."}
	case file.Base.Kind == version.Stored && strings.HasSuffix("/"+file.Path, "/.git"):
		return []string{"This is the whole git repository. Rejecting restores it, unless there is a new one."}
	}
	return nil
}
