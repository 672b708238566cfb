package readonly

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// These programs do not take options and then operands, or give some operands another meaning.

func (p place) wrapped(words []string) error {
	inner := words[1:]
	switch name := words[0]; {
	case name == "command" && len(inner) == 2 && inner[0] == "-v":
		return nil
	case name == "timeout" && len(inner) > 0 && !strings.HasPrefix(inner[0], "-"):
		inner = inner[1:]
	case name == "env":
		for len(inner) > 0 && harmlessVariable().MatchString(inner[0]) {
			inner = inner[1:]
		}
	}
	if len(inner) == 0 {
		return unknown(words...)
	}
	return p.run(inner)
}

func (p place) find(args []string) error {
	const (
		alone  = "! ( ) -a -and -o -or -not -print -print0 -prune -quit -empty -depth -ls -executable -readable"
		valued = "-name -iname -path -ipath -wholename -regex -iregex -type -maxdepth -mindepth -size -mtime -mmin -perm -printf"
	)
	start := slices.IndexFunc(args, func(word string) bool { return strings.HasPrefix(word, "-") || word == "!" || word == "(" })
	if start < 0 {
		start = len(args)
	}
	for n := start; n < len(args); n++ {
		if slices.Contains(strings.Fields(valued), args[n]) {
			n++
		} else if !slices.Contains(strings.Fields(alone), args[n]) {
			return unknown("find", args[n])
		}
	}
	return each(args[:start], p.name)
}

// test allows only the tests on one file. Others, such as -v, evaluate their operand.
func (p place) test(words []string) error {
	args := words[1:]
	if words[0] == "[" && len(args) > 0 && args[len(args)-1] == "]" {
		args = args[:len(args)-1]
	}
	if len(args) > 0 && args[0] == "!" {
		args = args[1:]
	}
	if len(args) != 2 || !slices.Contains([]string{"-e", "-f", "-d", "-s", "-r", "-w", "-x", "-L"}, args[0]) {
		return unknown(words...)
	}
	return p.name(args[1])
}

// uniq writes to its second operand, and on BSD any word after the first operand counts as that.
func (p place) uniq(words []string) error {
	args, err := options{"cdiu --count", ""}.parse(words)
	if err != nil || len(args.operands) == 0 {
		return err
	}
	if slices.Index(words[1:], args.operands[0]) != len(words)-2 {
		return unknown(words...)
	}
	return p.file(args.operands[0])
}

// plainFormat leaves out printf's %n, which sets a variable.
var plainFormat = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^%]|%[-0-9.]*[sd%])*$`) })

// formats allows printf without -v, and date without an operand that would set the clock.
func formats(words []string) error {
	args := words[1:]
	if words[0] == "printf" && len(args) > 0 && !strings.HasPrefix(args[0], "-") && plainFormat().MatchString(args[0]) {
		return nil
	}
	if words[0] == "date" && !slices.ContainsFunc(args, func(word string) bool { return word != "-u" && !strings.HasPrefix(word, "+") }) {
		return nil
	}
	return unknown(words...)
}
