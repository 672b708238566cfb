package regex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class reads what follows a "[", to its end.
func (t *translator) class() set {
	negated := t.take("^")
	result := t.members(t.opening())
	for t.err == nil && !t.take("]") {
		switch {
		case t.take("&&"):
			result = result.without(t.members(nil).inverse())
		case t.take("--"):
			result = result.without(t.members(nil))
		case t.take("~~"):
			other := t.members(nil)
			result = union(result.without(other), other.without(result))
		default:
			t.fail(invalid("missing closing ]"))
		}
	}
	return result.invertedIf(negated)
}

// opening reads what stands for itself only at the start of a class, and begins no range there: dashes, or else a "]".
func (t *translator) opening() (s set) {
	for t.skipSpace() && t.take("-") {
		s = set{{'-', '-'}}
	}
	if s == nil && t.take("]") {
		s = set{{']', ']'}}
	}
	return s
}

// members adds characters, ranges and classes to all, up to an operator or the end of their class.
func (t *translator) members(all set) set {
	for t.err == nil && t.skipSpace() && !t.at("]", "&&", "--", "~~") {
		all = append(all, t.member()...)
	}
	return t.folded(union(all))
}

func (t *translator) member() set {
	if name, rest, found := strings.Cut(t.rest, ":]"); found && isPOSIX(name) {
		if s, ok := parseSet("[[:" + strings.TrimPrefix(name[2:], "^") + ":]]"); ok {
			t.rest = rest
			return t.folded(s).invertedIf(name[2] == '^')
		}
	}
	if t.nests && t.take("[") {
		return t.class()
	}
	if s, found := t.namedClass(); found {
		return s
	}
	first := t.character()
	if !t.at("-") || t.at("-]", "--") {
		return set{{first, first}}
	}
	t.take("-")
	if s, found := t.namedClass(); found {
		return union(s, set{{first, first}, {'-', '-'}})
	}
	last := t.character()
	if last < first {
		t.fail(invalid(fmt.Sprintf("the range %c-%c is out of order", first, last)))
	}
	return set{{first, last}}
}

// isPOSIX reports whether text is how a class such as [:alpha:] or [:^alpha:] begins.
func isPOSIX(text string) bool {
	name, found := strings.CutPrefix(text, "[:")
	return found && name != "" && strings.Trim(name, "^abcdefghijklmnopqrstuvwxyz") == ""
}

func (t *translator) folded(s set) set {
	if t.flags.ignoreCase && t.err == nil {
		s, _ = parseSet("(?i)" + s.class())
	}
	return s
}

// namedClass reads \w, \d, \s, \p or their opposites, if one comes next.
func (t *translator) namedClass() (s set, found bool) {
	if !t.at(`\w`, `\W`, `\d`, `\D`, `\s`, `\S`, `\p`, `\P`) {
		return nil, false
	}
	letter := rune(t.rest[1])
	t.rest = t.rest[2:]
	switch unicode.ToLower(letter) {
	case 'w':
		s = setOf(wordTables()...)
	case 'd':
		s = setOf(unicode.Nd)
	case 's':
		s = setOf(unicode.White_Space)
	default:
		return t.property(letter == 'P'), true
	}
	if t.flags.ascii {
		s = s.without(set{{utf8.RuneSelf, unicode.MaxRune}})
	}
	return s.invertedIf(unicode.IsUpper(letter)), true
}

func (t *translator) property(negated bool) set {
	written := t.argument(1)
	name, opposite := strings.CutPrefix(written, "^")
	if at := strings.IndexAny(name, "=:"); at >= 0 {
		name, opposite = name[at+1:], strings.HasSuffix(name[:at], "!")
	}
	s, found := property(name)
	if !found {
		t.fail(fmt.Errorf(`\p{%s} is not supported. Use a category such as \p{Lu}, a script such as \p{Greek}, or a range such as [\x{1F300}-\x{1FAFF}]`, written))
	}
	return t.folded(s).invertedIf(negated != opposite)
}

// argument reads text in braces, or else so many bytes.
func (t *translator) argument(size int) (text string) {
	if inside, rest, found := strings.Cut(t.rest, "}"); found && t.at("{") {
		t.rest = rest
		return inside[1:]
	}
	size = min(size, len(t.rest))
	text, t.rest = t.rest[:size], t.rest[size:]
	return text
}

// character reads one that stands for itself or is escaped.
func (t *translator) character() rune {
	if !t.take(`\`) {
		return t.next()
	}
	if t.rest == "" {
		t.fail(invalid("it ends in a backslash"))
	}
	r := t.next()
	if n := strings.IndexRune("aftnrv", r); n >= 0 {
		return rune("\a\f\t\n\r\v"[n])
	}
	switch {
	case strings.ContainsRune("xuU", r):
		code, err := strconv.ParseUint(t.argument(2<<strings.IndexRune("xuU", r)), 16, 31)
		if err != nil || !utf8.ValidRune(rune(code)) {
			t.fail(fmt.Errorf(`\%c is not followed by the number of a character. Write it as in \x{e9}`, r))
		}
		return rune(code)
	case r >= '1' && r <= '9' || r == 'k':
		t.fail(errLookAround)
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		t.fail(fmt.Errorf(`\%c is not supported. Leave out the backslash, or double it if the text has one`, r))
	}
	return r
}
