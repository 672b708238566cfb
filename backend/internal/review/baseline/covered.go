package baseline

import (
	"slices"

	"bottega/backend/internal/review/version"
)

// Covered is a change of unknown author that the agent has overwritten. Either side may be the user's
// work, so After joins the baseline only for as long as the agent's change lies on top of it.
type Covered struct {
	Before version.State `json:"before"`
	After  version.State `json:"after"`
}

// maxCovered bounds the work for a file that is regenerated over and over.
const maxCovered = 8

// Cover adds a change. Past the limit the two oldest become one, so that the original stays within reach.
func Cover(covered []Covered, before, after version.State) []Covered {
	if len(covered) >= maxCovered {
		covered = slices.Concat([]Covered{{covered[0].Before, covered[1].After}}, covered[2:])
	}
	return append(slices.Clip(covered), Covered{before, after})
}

// Uncover makes pending again, as mixed hunks, the covered changes on which no hunk lies any more.
// It returns what is left of them. The latest is last.
func (t Tracker) Uncover(r Record, covered []Covered) (Record, []Covered) {
	left := slices.Clone(covered)
	for n, change := range slices.Backward(covered) {
		earlier, _ := t.Merge(change.After, r.Base, change.Before) // what was accepted or edited there since wins
		hunks := t.Compare(earlier, r.Base)
		base := hunks.Apply(hunks.Overlaps(r.Disk))
		if base == r.Base {
			continue
		}
		if left[n].Before, _ = t.Merge(base, change.Before, r.Base); left[n].Before == change.After {
			left = slices.Delete(left, n, n+1)
		}
		r.Agent, _ = t.Merge(r.Base, r.Agent, base)
		r.Base = base
		r = t.tidy(r)
	}
	return r, left
}
