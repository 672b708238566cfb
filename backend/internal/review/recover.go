package review

import (
	"slices"

	"bottega/backend/internal/linediff"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/version"
)

// settleIntents recovers from an interrupted change. Each file of a decision is handled separately.
// A partial write is rolled back, or finished if the user has since edited part of it.
func (h *heldLock) settleIntents() error {
	steps, err := h.unlocked().Intents()
	if len(steps) == 0 {
		return err
	}
	return h.transact(func(t *txn) error {
		var made, unmade []ledger.Step
		builtOn := false
		for _, step := range steps {
			replacement, err := t.replacement(step)
			switch {
			case err == nil && wasMade(replacement):
				made = append(made, step)
			case err == nil && wasMadeAndEdited(replacement):
				made, builtOn = append(made, step), true
			default:
				unmade = append(unmade, step)
			}
		}
		switch {
		case !steps[0].Together || len(unmade) == 0:
		case builtOn:
			made = append(made, t.catchUp(unmade)...)
		default:
			made = t.rollBack(made)
		}
		return t.settle(made)
	})
}

// catchUp applies the steps whose files are still unchanged, and returns those steps.
func (t *txn) catchUp(steps []ledger.Step) []ledger.Step {
	return slices.DeleteFunc(steps, func(step ledger.Step) bool {
		replacement, err := t.replacement(step)
		return err != nil || replacement.Apply() != nil
	})
}

// wasMade cleans up after an interrupted replacement, and reports whether the file has the new content.
func wasMade(replacement *disk.Replacement) bool {
	replacement.Discard()
	now, err := disk.Load(replacement.Path)
	if err != nil {
		return false
	}
	if repair := replacement.Reversed(); replacement.Torn(now) || repair.Torn(now) {
		repair.Old = now
		if repair.Apply() != nil {
			return true // so that the file is under review, with its old bytes as the baseline
		}
	}
	return now.Equal(replacement.New)
}

// wasMadeAndEdited reports whether a file that is not the new one is nearer to that than to the old.
func wasMadeAndEdited(replacement *disk.Replacement) bool {
	now, err := disk.Load(replacement.Path)
	if err != nil || !now.Exists || !replacement.New.Exists {
		return false
	}
	lines := version.SplitLines(string(now.Data))
	distance := func(from disk.Content) int {
		added, removed := linediff.Count(linediff.Diff(version.SplitLines(string(from.Data)), lines))
		return added + removed
	}
	return distance(replacement.New) < distance(replacement.Old)
}
