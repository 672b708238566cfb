package review

import (
	"fmt"
	"strings"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/version"
)

// Notices are read by a model, so they are kept short.
const (
	maxNotices      = 30
	maxNoticeHunks  = 5
	maxExcerptLines = 3
	maxExcerptWidth = 120
)

// TakeNotices returns, once each, the user's rejects and restores of a chat's changes, and the undoing of any that the
// chat was already told about.
func (r *Review) TakeNotices(chat string) (notices []string, err error) {
	if due, err := r.unlocked().MayHaveNotices(chat); err == nil && !due {
		return nil, nil // the common case before a request, which needs no lock
	}
	err = r.update(r.lifetime, func(t *txn) (err error) {
		notices, err = t.ledger.TakeNotices(chat)
		return err
	})
	if more := len(notices) - maxNotices; more > 0 {
		notices = append(notices[:maxNotices], fmt.Sprintf(
			"The user rejected, reverted or reapplied your changes in %d more files. Read a file again before you rely on it.", more))
	}
	return notices, err
}

// RewindNotices is called after a restore that drops the chat's turns from the checkpoint onward.
// Notices about its earlier changes are then delivered again.
func (r *Review) RewindNotices(chat string, checkpoint int64) error {
	return r.update(r.lifetime, func(t *txn) error { return t.ledger.RewindNotices(chat, checkpoint) })
}

func rejectionNotice(tracker baseline.Tracker, step ledger.Step) string {
	return "The user rejected your change to " + shown(step.Path) + describeRevert(tracker, step)
}

func restoreNotice(tracker baseline.Tracker, step ledger.Step) string {
	return "The user restored " + shown(step.Path) + " to an earlier checkpoint" + describeRevert(tracker, step)
}

// describeRevert ends a notice by saying what the step took out of the file. Lines count as they are afterwards.
func describeRevert(tracker baseline.Tracker, step ledger.Step) string {
	now, yours := step.File.Disk, step.Before
	switch version.Status(now, yours) {
	case reviewapi.FileAdded:
		return ": the file that you added is gone."
	case reviewapi.FileDeleted:
		return ": the file that you deleted is back."
	}
	comparison := tracker.Compare(now, yours)
	if kind := comparison.Kind(); kind != reviewapi.TextContent && kind != reviewapi.NotebookContent {
		return ": it is as it was before."
	}
	hunks := comparison.Describe()
	nowLines, yourLines := version.SplitLines(tracker.Shown(now)), version.SplitLines(tracker.Shown(yours))
	notice := ". This is no longer in the file:"
	for _, hunk := range hunks[:min(len(hunks), maxNoticeHunks)] {
		notice += "\n" + quoteHunk(hunk, nowLines, yourLines)
	}
	if more := len(hunks) - maxNoticeHunks; more > 0 {
		notice += fmt.Sprintf("\nand %d more hunks", more)
	}
	return notice
}

func quoteHunk(hunk reviewapi.Hunk, now, yours []string) string {
	switch {
	case hunk.Mode:
		return "the change of permissions"
	case hunk.Cell != nil && hunk.Cell.Index < 0:
		return "the change to the notebook's metadata"
	case hunk.Cell != nil:
		return fmt.Sprintf("the change to cell %d:", hunk.Cell.Index) + excerpt("+", version.SplitLines(hunk.Cell.After), 0, maxExcerptLines)
	}
	lines := hunk.Lines
	return fmt.Sprintf("the change at line %d:", lines.OldStart+1) +
		excerpt("-", now, lines.OldStart, lines.OldCount) + excerpt("+", yours, lines.NewStart, lines.NewCount)
}

func excerpt(mark string, lines []string, start, count int) string {
	var text strings.Builder
	for _, line := range lines[min(start, len(lines)):min(start+min(count, maxExcerptLines), len(lines))] {
		fmt.Fprintf(&text, "\n%s%.*s", mark, maxExcerptWidth, line)
	}
	if count > maxExcerptLines {
		fmt.Fprintf(&text, "\n%s(%d more lines)", mark, count-maxExcerptLines)
	}
	return text.String()
}
