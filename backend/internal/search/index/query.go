package index

import (
	"slices"
	"strings"
	"unicode"

	"bottega/backend/internal/search/words"
)

const (
	maxTopics = 32
	// What a match counts, where one of the word itself counts 1.
	shortFormWorth = 0.6
	compoundWorth  = 0.5
	vagueWorth     = 0.3
)

// vague are the stems of generic question words, which say nothing about the topic.
const vague = " implement code logic work handl find show use defin get happen locat mechan support function method main look place "

// query is a question, taken apart.
type query struct {
	splitter words.Splitter
	// embeddingText is the text as a static model reads it.
	text, embeddingText string
	topics              []topic
	// symbols are the names in it that are written as in code. bare is set if it is nothing but one.
	symbols []symbol
	bare    bool
}

// topic is a word of the query, or several written as one.
type topic struct {
	word       words.Word // has only a Term for a compound
	shortForms []words.Term
	worth      float64
	// rarity is its inverse document frequency, once that has been counted.
	rarity float64
}

type symbol struct{ owner, name string }

func parseQuery(text string) *query {
	q := &query{text: strings.TrimSpace(text)}
	var embeddingText []string
	var last words.Word
	for identifier := range q.splitter.Identifiers(q.text) {
		for _, word := range identifier.Words {
			if last.Text != "" && (!last.Filler || !word.Filler) { // "key chain" is also keychain, and KeyChain
				q.addTopic(topic{word: words.Word{Term: q.splitter.Joined(last, word)}, worth: compoundWorth})
			}
			if last = word; word.Filler {
				continue
			}
			t := topic{word: word, worth: 1, shortForms: q.shortForms(word)}
			if identifier.Whole == 0 && strings.Contains(vague, " "+word.Stem+" ") {
				t.worth = vagueWorth
			}
			q.addTopic(t)
			embeddingText = append(embeddingText, word.Text)
		}
		if identifier.Whole != 0 {
			q.addTopic(topic{word: words.Word{Term: identifier.Whole}, worth: 1})
		}
	}
	if q.embeddingText = strings.Join(embeddingText, " "); q.embeddingText == "" {
		q.embeddingText = q.text
	}
	q.findSymbols()
	return q
}

func (q *query) addTopic(t topic) {
	if at := slices.IndexFunc(q.topics, func(known topic) bool { return known.word.Term == t.word.Term }); at >= 0 {
		q.topics[at].worth = max(q.topics[at].worth, t.worth)
	} else if len(q.topics) < 2*maxTopics {
		q.topics = append(q.topics, t)
	}
}

// shortForms are how code may write a word: cut short, as in "auth", or by custom, as in "ctx".
func (q *query) shortForms(word words.Word) (terms []words.Term) {
	for size := 3; size <= min(len(word.Stem)-1, len(word.Text)-3, 7); size++ {
		terms = append(terms, words.TermOf(word.Text[:size]))
	}
	if short := abbreviationOf(word.Stem); short != "" {
		terms = append(terms, words.TermOf(short))
	}
	return terms
}

func abbreviationOf(stem string) string {
	_, rest, _ := strings.Cut(" context:ctx messag:msg databas:db command:cmd packag:pkg sourc:src destin:dst configur:cfg config:cfg"+
		" folder:dir format:fmt index:idx manag:mgr pointer:ptr temporari:tmp transact:tx header:hdr imag:img button:btn ", " "+stem+":")
	short, _, _ := strings.Cut(rest, " ")
	return short
}

func (q *query) findSymbols() {
	fields := strings.Fields(q.text)
	for n, field := range fields {
		parts := strings.FieldsFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' })
		if len(parts) == 0 {
			continue
		}
		s := symbol{name: parts[len(parts)-1]}
		if len(parts) > 1 && !strings.ContainsAny(field, "-/'") {
			s.owner = parts[len(parts)-2]
		}
		capital, small := strings.ToLower(s.name) != s.name, strings.ToUpper(s.name) != s.name
		inner := strings.ToLower(s.name[1:]) != s.name[1:]
		if len(fields) == 1 || s.owner != "" || strings.ContainsAny(field, "_`") || strings.HasSuffix(field, "()") || capital && small && (inner || n > 0) {
			q.symbols = append(q.symbols, s)
		}
	}
	q.bare = len(fields) == 1 && len(q.symbols) == 1
}

// match says how well some words hold a topic: by its stem, or less by a beginning that they share.
func (t *topic) match(word words.Word) float64 {
	short, long := word.Stem, t.word.Stem
	if len(short) > len(long) {
		short, long = long, short
	}
	switch {
	case word.Term == t.word.Term:
		return 1
	case len(short) >= 3 && strings.HasPrefix(long, short) || slices.Contains(t.shortForms, word.Term):
		return shortFormWorth
	case len(t.word.Stem) >= 4 && strings.Contains(word.Text, t.word.Stem): // as in "reverseproxy"
		return shortFormWorth
	}
	return 0
}
