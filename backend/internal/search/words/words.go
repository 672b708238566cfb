// Package words splits code and questions into the same terms: the stems of the words within identifiers.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

const (
	// maxIdentifier is the length past which a run of letters is data, such as a hash.
	maxIdentifier = 64
	maxRemembered = 1 << 15
)

// Term stands for a stem. Two stems share one too seldom to matter.
type Term uint32

// TermOf is FNV-1a, which is the same in every process.
func TermOf(text string) Term {
	sum := Term(2166136261)
	for n := range len(text) {
		sum = (sum ^ Term(text[n])) * 16777619
	}
	return sum
}

// Symbol is the term of a definition's whole name, whatever its case and underscores.
func Symbol(name string) Term { return TermOf("=" + Squeeze(name)) }

// Squeeze writes max_size, MaxSize and max-size alike.
func Squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Word is a part of an identifier, in lower case.
type Word struct {
	Text, Stem string
	Term       Term
	// Filler is set for what says nothing of a topic, such as "the" and "func".
	Filler bool
}

// Identifier is its words and, if there are several, the term of them all together.
type Identifier struct {
	Words []Word
	Whole Term
}

// Splitter remembers the identifiers that it has met lately. It is not safe for concurrent use.
type Splitter struct {
	identifiers map[string]Identifier
	words       map[string]Word
}

// Identifiers goes through those of a text.
func (s *Splitter) Identifiers(text string) iter.Seq[Identifier] {
	return func(yield func(Identifier) bool) {
		for at := 0; at < len(text); {
			end, next := identifierEnd(text, at)
			if size := end - at; size > 1 && size <= maxIdentifier && !yield(s.identifier(text[at:end])) {
				return
			}
			at = next
		}
	}
}

// Words returns all the words of a short text.
func (s *Splitter) Words(text string) (all []Word) {
	for identifier := range s.Identifiers(text) {
		all = append(all, identifier.Words...)
	}
	return all
}

// Joined is the term that the words would have as one identifier.
func (s *Splitter) Joined(words ...Word) Term {
	var text string
	for _, word := range words {
		text += word.Text
	}
	return s.word(text).Term
}

// identifierEnd finds where the identifier at start ends, and where to look for the next.
func identifierEnd(text string, start int) (end, next int) {
	for end = start; end < len(text); {
		if b := text[end]; b < utf8.RuneSelf {
			if (b|0x20)-'a' >= 26 && b-'0' >= 10 && b != '_' {
				return end, end + 1
			}
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana): // these scripts use no spaces, so each character is a word
			if end == start {
				end += size
			}
			return end, end
		case !unicode.IsLetter(r) && !unicode.IsMark(r):
			return end, end + size
		}
		end += size
	}
	return end, end
}

func (s *Splitter) identifier(text string) Identifier {
	if text[0] == '0' || text[0]-'0' < 10 && len(text) > 4 {
		return Identifier{} // 404 means something, and 0x7f3a does not
	}
	identifier, known := s.identifiers[text]
	if known {
		return identifier
	}
	if s.identifiers == nil || len(s.identifiers) == maxRemembered {
		s.identifiers = map[string]Identifier{}
	}
	text = strings.Clone(text)
	parts := split(text)
	for _, part := range parts {
		if len(part) > 1 {
			identifier.Words = append(identifier.Words, s.word(strings.ToLower(part)))
		}
	}
	if len(parts) > 1 {
		identifier.Whole = TermOf(stem(Squeeze(text)))
	}
	s.identifiers[text] = identifier
	return identifier
}

func (s *Splitter) word(text string) Word {
	word, known := s.words[text]
	if !known {
		if s.words == nil || len(s.words) == maxRemembered {
			s.words = map[string]Word{}
		}
		word = Word{Text: text, Stem: stem(text), Filler: strings.Contains(fillers, " "+text+" ")}
		word.Term = TermOf(word.Stem)
		s.words[text] = word
	}
	return word
}

func stem(word string) string {
	// Few endings change, and the stemmer is slow.
	if len(word) < 4 || len(word) > 20 || !strings.Contains("sdgeynrtlcmi", word[len(word)-1:]) || strings.ContainsAny(word, "0123456789") {
		return word
	}
	return english.Stem(word, true)
}

// split splits parseHTTPHeader2 into parse, HTTP, Header and 2, but keeps URLs as one word.
func split(identifier string) (parts []string) {
	for piece := range strings.SplitSeq(identifier, "_") {
		runes, start := []rune(piece), 0
		for n := 1; n < len(runes); n++ {
			before, here := runes[n-1], runes[n]
			wordFollows := n+1 < len(runes) && unicode.IsLower(runes[n+1]) && (runes[n+1] != 's' || n+2 < len(runes) && unicode.IsLower(runes[n+2]))
			if unicode.IsUpper(here) && (!unicode.IsUpper(before) || wordFollows) || unicode.IsDigit(here) != unicode.IsDigit(before) {
				parts, start = append(parts, string(runes[start:n])), n
			}
		}
		if start < len(runes) {
			parts = append(parts, string(runes[start:]))
		}
	}
	return parts
}

const fillers = " about also an and any are as at be been being but by can could did do does doing done for from had has have how if in into is it its may me might must my no nor not of on or our should so some such than that the their them then there these they this those to us was we were what when where whether which while who whose why will with would you your" +
	" const def elif else err false fn func int let mut nil none null pub return self true var void "
