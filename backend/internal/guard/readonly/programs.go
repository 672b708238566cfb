package readonly

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const digits = "0123456789"

// program is one whose words are options and then operands.
type program struct {
	options
	// operands checks the program's operands.
	operands func(place, arguments) error
}

var programs = sync.OnceValue(func() map[string]program {
	checksum := program{options{"b", ""}, files}
	ends := program{options{digits + "qv", "nc --lines --bytes"}, files}
	grep := program{options{
		digits + "EFGPiwxvclLnbHhoqsraIzZ --color --colour --line-number --recursive --ignore-case --word-regexp --invert-match --count " +
			"--files-with-matches --files-without-match --only-matching --fixed-strings --extended-regexp --quiet --no-filename --with-filename",
		"eABCm --regexp --include --exclude --exclude-dir --max-count --after-context --before-context --binary-files",
	}, searched("-r", "--recursive")}
	return map[string]program{
		"cat": {options{"AbeEnstTv --number", ""}, files}, "head": ends, "tail": ends, "tac": {options{}, files},
		"wc":   {options{"clmwL --lines --words --bytes --chars", ""}, files},
		"nl":   {options{"", "bnsvw"}, files},
		"cut":  {options{"s --complement", "bcdf --delimiter --fields"}, files},
		"sort": {options{"bdfghMnrsuV --reverse --unique --numeric-sort", "kt --key"}, files},
		"comm": {options{"123", ""}, files}, "cmp": {options{"ls", ""}, files}, "paste": {options{"s", "d"}, files},
		"od": {options{"bcdxv", "AjNt"}, files}, "file": {options{"bi --mime --mime-type", ""}, files},
		"diff":   {options{"abBciqsuwy --brief --color --unified", "U"}, files},
		"md5sum": checksum, "sha1sum": checksum, "sha256sum": checksum, "shasum": {options{"", "a"}, files},
		"grep": grep, "egrep": grep, "fgrep": grep,
		"rg": {options{
			"FiSswxvclnNHIoqUPu --files --hidden --no-ignore --no-heading --heading --line-number --ignore-case --smart-case --fixed-strings " +
				"--word-regexp --count --files-with-matches --only-matching --multiline --json --column",
			"eABCmMgtT --regexp --glob --iglob --type --type-not --max-count --max-depth --context --color --sort",
		}, searched()},
		"sed":  {options{"nEr --quiet", ""}, scripted(printsOnly)},
		"jq":   {options{"cerjsS --raw-output --compact-output --sort-keys", ""}, scripted(importsNothing)},
		"ls":   {options{"1aAcdfFghiklmnoprRsStuU --all --almost-all --color --human-readable --group-directories-first", ""}, names},
		"tree": {options{"adfFi --dirsfirst --gitignore --noreport", "LIP"}, names},
		"du":   {options{"achkms --human-readable --summarize", "d --max-depth"}, names},
		"stat": {options{"", "c --format"}, names}, "realpath": {options{}, names}, "readlink": {options{"f", ""}, names},
		"basename": {options{}, text}, "dirname": {options{}, text}, "tr": {options{"cds", ""}, text}, "seq": {options{}, text},
		"which": {options{"a", ""}, text}, "type": {options{"apt", ""}, text}, "sleep": {options{}, text},
		"true": {options{}, text}, "false": {options{}, text}, ":": {options{}, text},
		"pwd": {options{"LP", ""}, nothing}, "whoami": {options{}, nothing}, "nproc": {options{}, nothing},
		"id": {options{"gnu", ""}, nothing}, "uname": {options{"amnprsv", ""}, nothing},
	}
})

// run returns an error unless the words are a read-only call.
func (p place) run(words []string) error {
	name, args := words[0], words[1:]
	switch name {
	case "echo":
		return nil
	case "git":
		return p.git(args)
	case "find":
		return p.find(args)
	case "test", "[":
		return p.test(words)
	case "uniq":
		return p.uniq(words)
	case "printf", "date":
		return formats(words)
	case "env", "command", "nice", "timeout":
		return p.wrapped(words)
	}
	known, ok := programs()[name]
	if !ok {
		return unknown(name)
	}
	parsed, err := known.parse(words)
	if err != nil {
		return err
	}
	return cmp.Or(known.operands(p, parsed), each(parsed.late, p.content))
}

func unknown(words ...string) error {
	return fmt.Errorf("`%s` is not known to be read-only", strings.Join(words, " "))
}

func files(p place, args arguments) error { return each(args.operands, p.file) }
func names(p place, args arguments) error { return each(args.operands, p.name) }
func text(place, arguments) error         { return nil }

func nothing(_ place, args arguments) error {
	if len(args.operands) > 0 {
		return unknown(args.operands...)
	}
	return nil
}

// searched is for a program that takes a pattern and then paths. It searches folders when it has
// one of the recursive options, or always if there are none.
func searched(recursive ...string) func(place, arguments) error {
	return func(p place, args arguments) error {
		paths := args.operands
		if len(paths) > 0 && !args.has("-e", "--regexp", "--files") {
			paths = paths[1:]
		}
		switch {
		case args.has("--files"):
			return each(paths, p.name)
		case len(recursive) > 0 && !args.has(recursive...):
			return each(paths, p.content)
		case len(paths) == 0:
			return p.tree(".")
		}
		return each(paths, p.tree)
	}
}

// scripted is for a program that takes a script and then files.
func scripted(harmless func(script string) bool) func(place, arguments) error {
	return func(p place, args arguments) error {
		if len(args.operands) == 0 || !harmless(args.operands[0]) {
			return errors.New("it has a script that is not known to be read-only")
		}
		return each(args.operands[1:], p.file)
	}
}

var sedScript = sync.OnceValue(func() *regexp.Regexp {
	const text = `([^/\\\[\n]|\\[^/\n]|\[[\w^ -]+\])*`
	const address = `(\d+|\$|/` + text + `/)`
	const step = ` *(` + address + `(,(\+\d+|` + address + `))?)?([pdq=]|s/` + text + `/` + text + `/[gp]*) *`
	return regexp.MustCompile(`^` + step + `(;` + step + `)*;?$`)
})

// printsOnly allows the steps of sed that select and substitute, and not those that write or execute.
func printsOnly(script string) bool { return sedScript().MatchString(script) }

func importsNothing(filter string) bool {
	return !slices.ContainsFunc([]string{"import", "include", "modulemeta"}, func(word string) bool { return strings.Contains(filter, word) })
}
