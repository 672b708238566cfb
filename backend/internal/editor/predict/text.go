package predict

import (
	"strings"
	"unicode/utf8"
)

// block is how much is compared at once, which is many times quicker than a byte at a time.
const block = 256

func sharedHead(a, b string) (n int) {
	limit := min(len(a), len(b))
	for n+block <= limit && a[n:n+block] == b[n:n+block] {
		n += block
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func sharedTail(a, b string) (n int) {
	limit := min(len(a), len(b))
	for n+block <= limit && a[len(a)-n-block:len(a)-n] == b[len(b)-n-block:len(b)-n] {
		n += block
	}
	for n < limit && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	return n
}

// sharedLines counts the bytes of the whole lines with which two texts both start and end.
func sharedLines(a, b string) (head, tail int) {
	head = lineStart(a, sharedHead(a, b))
	tail = sharedTail(a[head:], b[head:])
	if startsLine(a, len(a)-tail) && startsLine(b, len(b)-tail) {
		return head, tail
	}
	return head, len(a) - nextLine(a, len(a)-tail)
}

func startsLine(text string, at int) bool { return at == 0 || text[at-1] == '\n' }

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

func nextLine(text string, at int) int { return min(lineEnd(text, at)+1, len(text)) }

// linesAround returns the span of the line at an offset, with some more above and below it.
func linesAround(text string, at, above, below int) (from, to int) {
	from, to = lineStart(text, at), nextLine(text, at)
	for ; above > 0 && from > 0; above-- {
		from = lineStart(text, from-1)
	}
	for ; below > 0; below-- {
		to = nextLine(text, to)
	}
	return from, to
}

// isWord treats every non-ASCII character as a letter, so that none is ever split.
func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func letters(text string) (n int) {
	for at := range len(text) {
		if isWord(text[at]) {
			n++
		}
	}
	return n
}

func splitsWord(text string, at int) bool {
	return at > 0 && at < len(text) && isWord(text[at-1]) && isWord(text[at])
}

func wordStart(text string, at int) int {
	for at > 0 && isWord(text[at-1]) {
		at--
	}
	return at
}

func wordEnd(text string, at int) int {
	for at < len(text) && isWord(text[at]) {
		at++
	}
	return at
}

// Tokens are words, runs of blanks, and other characters one by one.
func Tokens(text string) (tokens []string) {
	for from := 0; from < len(text); {
		to := max(wordEnd(text, from), from+1)
		for isBlank(text[from]) && to < len(text) && isBlank(text[to]) {
			to++
		}
		tokens, from = append(tokens, text[from:to]), to
	}
	return tokens
}

// nesting is how a character changes the depth of brackets.
func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// unclosed counts the brackets that a text opens, less those that it closes.
func unclosed(text string) (n int) {
	for at := range len(text) {
		n += nesting(text[at])
	}
	return n
}

// maxCall is how far the brackets of one call are looked for.
const maxCall = 400

// callAround names the call whose brackets hold an offset, with its opening bracket, and counts the commas up to there.
func callAround(text string, at int) (callee string, commas int) {
	for depth, n := 0, at-1; n >= max(0, at-maxCall); n-- {
		if depth += nesting(text[n]); depth > 0 {
			if start := wordStart(text, n); start < n {
				return text[start : n+1], commas
			}
			break
		} else if depth == 0 && text[n] == ',' {
			commas++
		}
	}
	return "", 0
}

// argumentEdges are the offsets at which a call's arguments start and end. It is given the first of them.
func argumentEdges(text string, start int) []int {
	edges := []int{start}
	for depth, n := 0, start; n < min(len(text), start+maxCall); n++ {
		if depth += nesting(text[n]); depth < 0 {
			return append(edges, n)
		} else if depth == 0 && strings.HasPrefix(text[n:], ", ") {
			edges = append(edges, n, n+len(", "))
		}
	}
	return edges
}
