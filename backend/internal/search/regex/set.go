package regex

import (
	"cmp"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// set is characters, as ordered ranges that do not touch.
type set []span

type span struct{ first, last rune }

func union(sets ...set) (all set) {
	spans := slices.Concat(sets...)
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	for _, next := range spans {
		if n := len(all) - 1; n >= 0 && next.first <= all[n].last+1 {
			all[n].last = max(all[n].last, next.last)
		} else {
			all = append(all, next)
		}
	}
	return all
}

func (s set) inverse() (gaps set) {
	next := rune(0)
	for _, taken := range s {
		if taken.first > next {
			gaps = append(gaps, span{next, taken.first - 1})
		}
		next = taken.last + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, span{next, unicode.MaxRune})
	}
	return gaps
}

func (s set) invertedIf(negated bool) set {
	if negated {
		return s.inverse()
	}
	return s
}

func (s set) without(other set) set { return union(s.inverse(), other).inverse() }

// class writes the set in Go's syntax.
func (s set) class() string {
	if len(s) == 0 {
		return `[^\x00-\x{10ffff}]`
	}
	var out strings.Builder
	for _, taken := range s {
		fmt.Fprintf(&out, `\x{%x}-\x{%x}`, taken.first, taken.last)
	}
	return "[" + out.String() + "]"
}

// parseSet returns what an expression for one character matches, by Go's rules.
func parseSet(expression string) (s set, ok bool) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, false
	}
	switch tree.Op {
	case syntax.OpAnyChar:
		return s.inverse(), true
	case syntax.OpAnyCharNotNL:
		return set{{'\n', '\n'}}.inverse(), true
	case syntax.OpLiteral:
		only := tree.Rune[0]
		for r := unicode.SimpleFold(only); r != only && tree.Flags&syntax.FoldCase != 0; r = unicode.SimpleFold(r) {
			s = append(s, span{r, r})
		}
		return union(s, set{{only, only}}), true
	}
	for pair := range slices.Chunk(tree.Rune, 2) {
		s = append(s, span{pair[0], pair[1]})
	}
	return s, true
}

func setOf(tables ...*unicode.RangeTable) set {
	var s set
	add := func(first, last, stride rune) {
		if stride == 1 {
			s = append(s, span{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			s = append(s, span{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(s)
}

var wordTables = sync.OnceValue(func() []*unicode.RangeTable {
	return []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control}
})

// property finds a Unicode category, script or property by any of its spellings.
func property(name string) (s set, found bool) {
	plain := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	switch name = strings.ToLower(plain(name)); name {
	case "alphabetic", "alpha":
		return setOf(unicode.L, unicode.Nl, unicode.Other_Alphabetic), true
	case "uppercase", "upper":
		return setOf(unicode.Lu, unicode.Other_Uppercase), true
	case "lowercase", "lower":
		return setOf(unicode.Ll, unicode.Other_Lowercase), true
	case "space":
		return setOf(unicode.White_Space), true
	}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Scripts, unicode.Properties} {
		for known, table := range tables {
			if strings.EqualFold(plain(known), name) {
				return setOf(table), true
			}
		}
	}
	return parseSet(`\p{` + name + `}`)
}
