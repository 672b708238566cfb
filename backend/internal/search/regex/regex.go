// Package regex matches ripgrep's regular expressions with Go's engine. The two differ in
// what they take a letter, a digit and a space to be, in their flags, and in their classes.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Regex is a compiled expression, in which ^ and $ match at each line. It is safe for concurrent use.
type Regex struct {
	// Tree is the expression in Go's terms.
	Tree   *syntax.Regexp
	regexp *regexp.Regexp
	// program is set when there is a word boundary, which regexp finds only in ASCII text.
	program *syntax.Prog
}

// Compile reads a pattern. flags may hold i and s.
func Compile(pattern, flags string) (*Regex, error) {
	expression, hasBoundary, err := translate("(?m" + flags + ")" + pattern)
	if err != nil {
		return nil, err
	}
	r := &Regex{}
	if r.Tree, err = syntax.Parse(expression, syntax.Perl); err != nil {
		return nil, explain(err)
	}
	if hasBoundary {
		if r.program, err = syntax.Compile(r.Tree.Simplify()); err != nil {
			return nil, explain(err)
		}
	}
	r.regexp, err = regexp.Compile(expression)
	return r, err
}

// explain leaves out the invalid part, which the error quotes as translated rather than as written.
func explain(err error) error {
	fault, ok := errors.AsType[*syntax.Error](err)
	switch {
	case !ok:
		return err
	case slices.Contains([]syntax.ErrorCode{syntax.ErrLarge, syntax.ErrNestingDepth, syntax.ErrInvalidRepeatSize}, fault.Code):
		return fmt.Errorf("the pattern is not valid: %s. Use smaller counts, with the minimum first, or a simpler pattern", fault.Code)
	}
	return invalid(string(fault.Code))
}

func invalid(fault string) error {
	return fmt.Errorf(`the pattern is not valid: %s. Put a backslash before any of \ . + * ? ( ) [ ] { } | ^ $ to match it literally`, fault)
}

// Matches reports whether text holds a match.
func (r *Regex) Matches(text []byte) bool {
	if r.program == nil || isASCII(text) {
		return r.regexp.Match(text)
	}
	return len(r.Find(text, 1)) > 0
}

// Find returns the first matches, or all if limit is negative, as regexp's FindAllSubmatchIndex does.
func (r *Regex) Find(text []byte, limit int) [][]int {
	if r.program == nil || isASCII(text) {
		return r.regexp.FindAllSubmatchIndex(text, limit)
	}
	return findAll(r.program, 2*len(r.Groups()), text, limit)
}

// Groups has the name of each group, which may be empty. The first is the whole match.
func (r *Regex) Groups() []string { return r.regexp.SubexpNames() }

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
}
