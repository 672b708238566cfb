package rules

import (
	"path"
	"slices"
)

var reviewNames = []string{"REVIEW.md", "BUGBOT.md", ".cursor/BUGBOT.md"}

// ForReview returns the review rules of the root and of the folders above some of the workspace's files, outermost first.
func (l *Library) ForReview(paths []string) (rules []Guide) {
	for _, dir := range slices.Insert(foldersAbove(paths), 0, ".") {
		for _, name := range reviewNames {
			rules = l.add(rules, l.ws.Abs(path.Join(dir, name)), base{dir: l.ws.Root()}, func(*Guide, header) {})
		}
	}
	return rules
}
