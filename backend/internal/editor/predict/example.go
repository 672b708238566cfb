package predict

import (
	"regexp"
	"strings"

	"bottega/backend/internal/linediff"
)

// rewrite is a change of tokens, wherever it is made.
type rewrite struct{ old, new string }

// site is what surrounds a place in its line.
type site struct {
	left, right string
	callee      string
	commas      int
}

func siteOf(text string, from, to int) site {
	s := site{left: strings.TrimLeft(text[lineStart(text, from):from], " \t"), right: text[to:lineEnd(text, to)]}
	s.callee, s.commas = callAround(text[lineStart(text, from):], from-lineStart(text, from))
	return s
}

// A function is declared with a keyword or, as in C or a class, by a name that is followed by a body.
var (
	declaration = regexp.MustCompile(`\b(func|def|function|fn|fun)[ *]+(\([^()]*\) )?[\w$]+\($`)
	methodStart = regexp.MustCompile(`^[\w$ *&:<>\[\]]+\($`)
	methodEnd   = regexp.MustCompile(`^[^()]*\)[^()]*\{\s*$`)
	statement   = regexp.MustCompile(`\b(if|for|while|switch|match)\b`)
)

// inParameters tells whether the place lies in a function's declaration, which looks much like a call.
func (s site) inParameters() bool {
	if s.callee == "" {
		return false
	}
	start := s.left[:strings.LastIndex(s.left, s.callee)+len(s.callee)]
	return declaration.MatchString(start) ||
		methodStart.MatchString(start) && !statement.MatchString(start) && methodEnd.MatchString(s.right)
}

// example is a rewrite that the user has made.
type example struct {
	rewrite
	site
}

// examplesOf splits an edit into its rewrites. Those with no word between them are one.
func examplesOf(edit Edit) (examples []example) {
	if edit.Before == "" { // new lines have nothing around them to know the next place by
		return nil
	}
	before, after := Tokens(edit.Before), Tokens(edit.After)
	var changes []linediff.Change
	for _, change := range linediff.Diff(before, after) {
		if n := len(changes) - 1; n >= 0 && letters(strings.Join(before[changes[n].OldEnd:change.OldStart], "")) == 0 {
			changes[n].OldEnd, changes[n].NewEnd = change.OldEnd, change.NewEnd
		} else {
			changes = append(changes, change)
		}
	}
	for n, change := range changes {
		// An insertion or a deletion goes as far right as it can, so that two of a kind look alike.
		for (change.OldStart == change.OldEnd || change.NewStart == change.NewEnd) && n == len(changes)-1 &&
			change.OldEnd < len(before)-1 && change.NewEnd < len(after) && before[change.OldStart] == after[change.NewStart] {
			change = linediff.Change{OldStart: change.OldStart + 1, OldEnd: change.OldEnd + 1, NewStart: change.NewStart + 1, NewEnd: change.NewEnd + 1}
		}
		r := rewrite{strings.Join(before[change.OldStart:change.OldEnd], ""), strings.Join(after[change.NewStart:change.NewEnd], "")}
		if from := len(strings.Join(before[:change.OldStart], "")); strings.TrimSpace(r.old+r.new) != "" {
			examples = append(examples, example{r, siteOf(edit.Before, from, from+len(r.old))})
		}
	}
	return examples
}

// likeness counts the characters, blanks aside, of the whole words and signs that two sites share on each side.
func likeness(a, b site) (left, right int) {
	tail := sharedTail(a.left, b.left)
	for tail > 0 && (splitsWord(a.left, len(a.left)-tail) || splitsWord(b.left, len(b.left)-tail)) {
		tail--
	}
	head := sharedHead(a.right, b.right)
	for head > 0 && (splitsWord(a.right, head) || splitsWord(b.right, head)) {
		head--
	}
	return tail - strings.Count(a.left[len(a.left)-tail:], " "), head - strings.Count(a.right[:head], " ")
}

// anchor is text to search for, and how far from its start a rewrite would begin.
type anchor struct {
	text   string
	offset int
	// call is set when the rewrite would begin at the edge of an argument instead.
	call bool
}

// anchors lead to the places that may be like this one: by the old text, or if that has no word, by the nearest words.
func (e example) anchors() (anchors []anchor) {
	if letters(e.old) > 0 {
		return []anchor{{text: e.old}}
	}
	if end := strings.LastIndexFunc(e.left, isWordRune); end >= 0 {
		left := e.left[wordStart(e.left, end):]
		anchors = append(anchors, anchor{text: left + e.old, offset: len(left)})
	}
	if start := strings.IndexFunc(e.right, isWordRune); start >= 0 {
		anchors = append(anchors, anchor{text: e.old + e.right[:wordEnd(e.right, start)]})
	}
	if e.callee != "" {
		anchors = append(anchors, anchor{text: e.callee, offset: len(e.callee), call: true})
	}
	return anchors
}

func isWordRune(r rune) bool { return r > 0x7f || isWord(byte(r)) }

// side tells where in an argument a place lies: at the end of the last, at the end or the start of another, or within.
func (s site) side() (side int) {
	for n, holds := range []bool{
		strings.HasPrefix(s.right, ")"), strings.HasPrefix(s.right, ","), strings.HasSuffix(s.left, "("), strings.HasSuffix(s.left, ", "),
	} {
		if holds {
			side |= 1 << n
		}
	}
	return side
}

func (s site) sameArgument(other site) bool {
	return s.callee != "" && s.callee == other.callee && s.commas == other.commas && s.side() == other.side()
}
