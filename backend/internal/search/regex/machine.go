package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// machine runs a program as regexp does, in time linear in the text, but finds word boundaries in every script.
type machine struct {
	program *syntax.Prog
	text    []byte
	// reached has, for each instruction, the last round in which a thread came to it.
	reached []int
	round   int
}

// thread is one way to match. Its groups are shared with others, and copied before a change.
type thread struct {
	inst   *syntax.Inst
	groups []int
}

func findAll(program *syntax.Prog, slots int, text []byte, limit int) (found [][]int) {
	m := machine{program: program, text: text, reached: make([]int, len(program.Inst))}
	unset := slices.Repeat([]int{-1}, slots)
	for at, lastEnd := 0, -1; at <= len(text) && len(found) != limit; {
		match := m.first(at, unset)
		if match == nil {
			break
		}
		if match[1] != lastEnd { // an empty match may not touch the one before
			found = append(found, match)
		}
		if at, lastEnd = match[1], match[1]; match[0] == at {
			_, size := utf8.DecodeRune(text[at:])
			at += max(size, 1)
		}
	}
	return found
}

// first returns the leftmost match from a place on. Threads stand in order of preference.
func (m *machine) first(at int, unset []int) (match []int) {
	var now, next []thread
	m.round++
	for context := m.context(at); ; now, next = next, now[:0] {
		if match == nil {
			started := slices.Clone(unset)
			started[0] = at
			now = m.add(now, uint32(m.program.Start), at, context, started)
		}
		r, size := utf8.DecodeRune(m.text[at:])
		context = m.context(at + size)
		m.round++
		for _, t := range now {
			if t.inst.Op == syntax.InstMatch {
				match = slices.Clone(t.groups)
				match[1] = at
				break
			}
			if size > 0 && t.inst.MatchRune(r) {
				next = m.add(next, t.inst.Out, at+size, context, t.groups)
			}
		}
		if at += size; size == 0 || match != nil && len(next) == 0 {
			return match
		}
	}
}

// add follows the instructions that take no character.
func (m *machine) add(threads []thread, pc uint32, at int, context syntax.EmptyOp, groups []int) []thread {
	if m.reached[pc] == m.round {
		return threads
	}
	m.reached[pc] = m.round
	inst := &m.program.Inst[pc]
	switch inst.Op {
	case syntax.InstFail:
		return threads
	case syntax.InstNop:
	case syntax.InstAlt, syntax.InstAltMatch:
		return m.add(m.add(threads, inst.Out, at, context, groups), inst.Arg, at, context, groups)
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(inst.Arg)&^context != 0 {
			return threads
		}
	case syntax.InstCapture:
		groups = slices.Clone(groups)
		groups[inst.Arg] = at
	default:
		return append(threads, thread{inst, groups})
	}
	return m.add(threads, inst.Out, at, context, groups)
}

func (m *machine) context(at int) syntax.EmptyOp {
	return syntax.EmptyOpContext(asciiSubstitute(utf8.DecodeLastRune(m.text[:at])), asciiSubstitute(utf8.DecodeRune(m.text[at:])))
}

// asciiSubstitute returns a character that makes the same boundaries by ASCII's rules.
func asciiSubstitute(r rune, size int) rune {
	switch {
	case size == 0:
		return -1
	case r >= utf8.RuneSelf && IsWord(r):
		return 'a'
	}
	return r
}

// IsWord reports whether \w matches a character.
func IsWord(r rune) bool { return unicode.In(r, wordTables()...) }
