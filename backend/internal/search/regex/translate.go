package regex

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// goMaxCount is the largest count that Go takes in braces, and maxCount the largest that we do.
	goMaxCount = 1000
	maxCount   = 100_000
	maxPattern = 32 << 10
	// maxExpression bounds the translation, in which one \w takes 15 KB.
	maxExpression = 8 << 20
)

var errLookAround = errors.New("the pattern cannot be used. Look-around and backreferences are not supported; use a simpler one")

// translator rewrites a pattern in Go's syntax.
type translator struct {
	rest string
	out  []byte
	err  error
	// nests is unset to take a "[" in a class for itself.
	nests       bool
	flags       flags
	open        []group
	hasBoundary bool
	// atom is where in out the thing begins that a count would apply to, or -1.
	atom     int
	repeated bool
}

// flags are those that the translation depends on.
type flags struct{ ignoreCase, verbose, ascii bool }

type group struct {
	start int
	outer flags
}

// translate takes all of ripgrep's syntax, and some slips that it refuses, such as "[[]" and "f{}".
func translate(pattern string) (expression string, hasBoundary bool, err error) {
	if len(pattern) > maxPattern {
		return "", false, fmt.Errorf("the pattern is over %d KB. Search for a part of it", maxPattern>>10)
	}
	for _, nests := range []bool{true, false} {
		t := translator{rest: pattern, nests: nests, atom: -1}
		for t.err == nil && t.skipSpace() {
			if t.token(); len(t.out) > maxExpression {
				t.fail(errors.New("the pattern is too large. Use a simpler one"))
			}
		}
		if err = t.err; err == nil {
			return string(t.out), t.hasBoundary, nil
		}
	}
	return "", false, err
}

func (t *translator) token() {
	switch {
	case t.at("(?=", "(?!", "(?<=", "(?<!", "(?P="):
		t.fail(errLookAround)
	case t.take("("):
		t.openGroup()
	case t.take(")"):
		t.out, t.repeated = append(t.out, ')'), false
		if n := len(t.open) - 1; n >= 0 {
			t.atom, t.flags, t.open = t.open[n].start, t.open[n].outer, t.open[:n]
		}
	case t.take("|"):
		t.out, t.atom = append(t.out, '|'), -1
	case t.at("*", "+", "?"):
		t.repeat(string(t.next()))
	case t.at("{") && t.count():
	case t.take("["):
		t.emit("(?-i:" + t.class().class() + ")")
	case t.take(`\b{start}`), t.take(`\b{end}`), t.take(`\<`), t.take(`\>`), t.take(`\b`):
		t.boundary(`\b`)
	case t.take(`\B`):
		t.boundary(`\B`)
	case t.at(`\A`, `\z`):
		t.emit(string(t.next()) + string(t.next()))
	case t.at(".", "^", "$"):
		t.emit(string(t.next()))
	case t.take(`\Q`):
		var quoted string
		quoted, t.rest, _ = strings.Cut(t.rest, `\E`)
		t.emit(regexp.QuoteMeta(quoted))
	default:
		if s, found := t.namedClass(); found {
			t.emit("(?-i:" + s.class() + ")")
		} else {
			t.emit(regexp.QuoteMeta(string(t.character())))
		}
	}
}

func (t *translator) emit(atom string) {
	t.atom, t.repeated, t.out = len(t.out), false, append(t.out, atom...)
}

func (t *translator) boundary(atom string) {
	t.hasBoundary = t.hasBoundary || !t.flags.ascii
	t.emit(atom)
}

func (t *translator) openGroup() {
	opened, head := group{len(t.out), t.flags}, "("
	if name, rest, found := strings.Cut(t.rest, ">"); found && t.at("?P<", "?<") {
		head, t.rest = "("+name+">", rest
	} else if t.take("?") {
		head = "(?" + t.readFlags()
		if t.take(")") {
			t.out, t.atom = append(t.out, head+")"...), -1
			return
		}
		if head += ":"; !t.take(":") {
			t.fail(invalid(`"(?" must be followed by the flags i, m, s, x, u or U, and then ":" or ")"`))
		}
	}
	t.out, t.open, t.atom = append(t.out, head...), append(t.open, opened), -1
}

// readFlags returns those that Go must know of. R is met already, since text is searched with LF endings.
func (t *translator) readFlags() (kept string) {
	for on := true; t.at("i", "m", "s", "U", "x", "u", "R", "-"); {
		switch flag := t.next(); flag {
		case 'x':
			t.flags.verbose = on
		case 'u':
			t.flags.ascii = !on
		case 'R':
		case 'i':
			t.flags.ignoreCase = on
			fallthrough
		default:
			kept, on = kept+string(flag), on && flag != '-'
		}
	}
	return strings.TrimSuffix(kept, "-")
}

// repeat adds counts to the last atom. Several stand for one that is too large for Go.
func (t *translator) repeat(counts ...string) {
	if t.atom < 0 {
		t.fail(invalid("nothing comes before " + counts[0] + " to be repeated"))
		return
	}
	atom, lazy := string(t.out[t.atom:]), t.take("?")
	if t.repeated {
		atom = "(?:" + atom + ")"
	}
	t.out, t.repeated = t.out[:t.atom], true
	for _, count := range counts {
		if t.out = append(t.out, atom+count...); lazy {
			t.out = append(t.out, '?')
		}
	}
}

// count reads {n}, {n,} or {n,m}, if one comes next.
func (t *translator) count() bool {
	inside, rest, closed := strings.Cut(t.rest[1:], "}")
	from, to, isRange := strings.Cut(strings.ReplaceAll(inside, " ", ""), ",")
	if !isRange {
		to = from
	}
	least, fromErr := strconv.ParseUint(from, 10, 32)
	most, toErr := strconv.ParseUint(to, 10, 32)
	if !closed || fromErr != nil || toErr != nil && to != "" {
		return false
	}
	if t.rest = rest; max(least, most) > maxCount || to != "" && most < least {
		t.fail(fmt.Errorf("{%s} is not a valid count. Put the minimum first, and use at most %d", inside, maxCount))
		return true
	}
	var counts []string
	for most = max(least, most); most > goMaxCount; most -= goMaxCount {
		part := min(least, goMaxCount)
		counts, least = append(counts, fmt.Sprintf("{%d,%d}", part, goMaxCount)), least-part
	}
	if to != "" {
		to = strconv.FormatUint(most, 10)
	}
	t.repeat(append(counts, fmt.Sprintf("{%d,%s}", least, to))...)
	return true
}

// skipSpace passes what the x flag leaves out, and reports whether anything is left.
func (t *translator) skipSpace() bool {
	for t.flags.verbose {
		if t.rest = strings.TrimLeftFunc(t.rest, unicode.IsSpace); !t.take("#") {
			break
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return t.rest != ""
}

func (t *translator) at(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(t.rest, prefix) {
			return true
		}
	}
	return false
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}
