package worktree

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"bottega/backend/internal/workspace"
)

const (
	maxSlugWords  = 4
	maxSlugLength = 32
	// fillers are left out of a name, and it does not end on one of the connectives.
	fillers     = " a an the please hi hello hey can could would you "
	connectives = " about after all and any are as at be because before between but by does each every for from has have how i if in into is its" +
		" my not of on onto or our so some than that their then these this those to under until via was we what when where which while why will with without your "
)

var slugPatterns = sync.OnceValues(func() (unwritten, clauseEnd *regexp.Regexp) {
	return regexp.MustCompile(`['’\p{Mn}]`), regexp.MustCompile(`[.,;:!?]\s|\n`)
})

// slug makes a name from the first words of a text.
func slug(text string) string {
	unwritten, clauseEnd := slugPatterns()
	var words []string
	for _, clause := range clauseEnd.Split(unwritten.ReplaceAllString(norm.NFD.String(strings.ToLower(text)), ""), -1) {
		more := strings.FieldsFunc(clause, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
		if words = append(words, slices.DeleteFunc(more, func(word string) bool { return isAmong(fillers, word) })...); len(words) > 1 {
			break
		}
	}
	words = words[:min(len(words), maxSlugWords)]
	for len(words) > 1 && len(strings.Join(words, "-")) > maxSlugLength || len(words) > 0 && isAmong(connectives, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	slug := strings.Join(words, "-")
	if slug = slug[:min(len(slug), maxSlugLength)]; slug == "" || workspace.CheckName(slug) != nil {
		return "task"
	}
	return slug
}

func isAmong(list, word string) bool { return strings.Contains(list, " "+word+" ") }
