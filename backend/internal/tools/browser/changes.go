package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/linediff"
)

// linePattern finds the ref of a line of the tree, which follows the role and the quoted name.
var linePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *- \S+(?: "(?:[^"\\]|\\.)*")? \[(e\d+)\]`) })

func refIn(line string) string {
	if found := linePattern().FindStringSubmatch(line); found != nil {
		return found[1]
	}
	return ""
}

// changesOf describes the differences between two trees. An element that changed or moved is listed only in its new form.
func changesOf(before, after string) string {
	was, is := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	changes := linediff.Diff(was, is)
	var added, removed []string
	kept := map[string]bool{}
	for _, change := range changes {
		if change.NewStart == change.NewEnd {
			continue
		}
		place := "At the top:"
		if change.NewStart > 0 {
			place = "After " + cmp.Or(refIn(is[change.NewStart-1]), "a line with no ref") + ":"
		}
		added = append(added, place)
		for _, line := range is[change.NewStart:change.NewEnd] {
			added, kept[refIn(line)] = append(added, strings.TrimSuffix(line, "\n")), true
		}
	}
	for _, change := range changes {
		for _, line := range was[change.OldStart:change.OldEnd] {
			if ref := refIn(line); ref == "" || !kept[ref] {
				removed = append(removed, strings.TrimSpace(line))
			}
		}
	}
	return join("\n\n", []string{section("New or changed", added), section("Gone", removed)})
}
