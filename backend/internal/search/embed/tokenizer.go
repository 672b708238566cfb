package embed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenizer is WordPiece as Hugging Face's tokenizer.json describes it. It leaves out unknown tokens.
type tokenizer struct {
	// starts begin a word, and continuations go on with one.
	starts, continuations map[string]int32
	size, longest         int
	unknown               int32
	maxWordRunes          int
	normaliser            normaliser
	// Added tokens are found before the text is split: some in the raw text, some once it is normalised.
	addedRaw, addedNormalised addedTokens
}

// step is a normaliser or a pre-tokenizer, or a sequence of them.
type step struct {
	Type          string
	Normalizers   []step
	Pretokenizers []step
	Lowercase     bool
	CleanText     bool  `json:"clean_text"`
	Chinese       bool  `json:"handle_chinese_chars"`
	StripAccents  *bool `json:"strip_accents"`
}

func (s step) only() step {
	if inner := slices.Concat(s.Normalizers, s.Pretokenizers); len(inner) == 1 {
		return inner[0].only()
	}
	return s
}

func parseTokenizer(data []byte) (*tokenizer, error) {
	var file struct {
		AddedTokens  []addedToken `json:"added_tokens"`
		Normalizer   step
		PreTokenizer step `json:"pre_tokenizer"`
		Model        struct {
			Type     string
			Vocab    map[string]int32
			Unknown  string `json:"unk_token"`
			Prefix   string `json:"continuing_subword_prefix"`
			MaxRunes int    `json:"max_input_chars_per_word"`
		}
	}
	err := json.Unmarshal(data, &file)
	normal, split := file.Normalizer.only(), file.PreTokenizer.only()
	if kind := cmp.Or(file.Model.Type, "WordPiece"); kind != "WordPiece" {
		return nil, fmt.Errorf("%w: it is %s, not WordPiece; choose another model, or serve this one from an endpoint", errForeign, kind)
	} else if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", tokenizerFile, errDamaged, err)
	} else if normal.Type != "BertNormalizer" || split.Type != "BertPreTokenizer" {
		return nil, fmt.Errorf("%w: it uses %q and %q, not BERT's steps; choose another model", errForeign, normal.Type, split.Type)
	}
	t := &tokenizer{starts: file.Model.Vocab, continuations: map[string]int32{}, unknown: -1, maxWordRunes: cmp.Or(file.Model.MaxRunes, 100)}
	t.normaliser = normaliser{clean: normal.CleanText, chinese: normal.Chinese, lower: normal.Lowercase, strip: *cmp.Or(normal.StripAccents, &normal.Lowercase)}
	for token, id := range t.starts {
		if id < 0 {
			return nil, fmt.Errorf("%s gives %q a negative id", tokenizerFile, token)
		}
		t.size, t.longest = max(t.size, int(id)+1), max(t.longest, len(token))
		if rest, continues := strings.CutPrefix(token, file.Model.Prefix); continues {
			t.continuations[rest] = id
		}
	}
	if id, found := t.starts[file.Model.Unknown]; found {
		t.unknown = id
	}
	for _, token := range file.AddedTokens {
		t.size = max(t.size, int(token.ID)+1)
		if token.Normalized {
			token.Content = string(t.normaliser.apply([]byte(token.Content)))
			t.addedNormalised.add(token)
		} else {
			t.addedRaw.add(token)
		}
	}
	return t, nil
}

// tokens appends the ids of a text.
func (t *tokenizer) tokens(ids []int32, text string) []int32 {
	ids = t.addedRaw.split(ids, []byte(text), func(ids []int32, raw []byte) []int32 {
		return t.addedNormalised.split(ids, t.normaliser.apply(raw), t.words)
	})
	return slices.DeleteFunc(ids, func(id int32) bool { return id == t.unknown })
}

// words splits at spaces, and around each punctuation mark.
func (t *tokenizer) words(ids []int32, text []byte) []int32 {
	start := 0
	for at := 0; at < len(text); {
		if 'a' <= text[at] && text[at] <= 'z' {
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if mark := isPunctuation(r); mark || unicode.IsSpace(r) {
			if ids = t.pieces(ids, text[start:at]); mark {
				ids = t.pieces(ids, text[at:at+size])
			}
			start = at + size
		}
		at += size
	}
	return t.pieces(ids, text[start:])
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// pieces takes the longest known piece again and again. A word with an unknown part yields nothing.
func (t *tokenizer) pieces(ids []int32, word []byte) []int32 {
	if len(word) > t.maxWordRunes && utf8.RuneCount(word) > t.maxWordRunes {
		return ids
	}
	before := len(ids)
	for known := t.starts; len(word) > 0; known = t.continuations {
		end := min(len(word), t.longest)
		for ; end > 0; end-- {
			if id, found := known[string(word[:end])]; found {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return ids[:before]
		}
		word = word[end:]
	}
	return ids
}

type addedToken struct {
	ID         int32
	Content    string
	Normalized bool
	SingleWord bool `json:"single_word"`
}

// addedTokens are kept by their first byte, longest first.
type addedTokens [256][]addedToken

func (a *addedTokens) add(token addedToken) {
	if token.Content != "" && token.ID >= 0 {
		same := &a[token.Content[0]]
		at, _ := slices.BinarySearchFunc(*same, token, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
		*same = slices.Insert(*same, at, token)
	}
}

// split appends the added tokens in a text, and what between makes of the rest.
func (a *addedTokens) split(ids []int32, text []byte, between func([]int32, []byte) []int32) []int32 {
	start := 0
	for at := 0; at < len(text); at++ {
		for _, token := range a[text[at]] {
			if end := at + len(token.Content); bytes.HasPrefix(text[at:], []byte(token.Content)) && (!token.SingleWord || standsAlone(text, at, end)) {
				ids = append(between(ids, text[start:at]), token.ID)
				start, at = end, end-1
				break
			}
		}
	}
	return between(ids, text[start:])
}

func standsAlone(text []byte, start, end int) bool {
	inWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(utf8.DecodeLastRune(text[:start])) && !inWord(utf8.DecodeRune(text[end:]))
}
