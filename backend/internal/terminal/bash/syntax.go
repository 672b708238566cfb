package bash

import (
	"os/exec"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxQuickCheck keeps deep nesting away from a parser that recurses.
const maxQuickCheck = 64 << 10

// parse returns nil for a command that only bash itself can check. It validates most commands without the cost of starting another bash.
func parse(command string) *syntax.File {
	if len(command) > maxQuickCheck {
		return nil
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	return parsed
}

// checkSyntax returns bash's syntax error for a command, if any. Sourcing an unclosed `$(` can corrupt the shell's memory.
func checkSyntax(program, command string) string {
	check := exec.Command(program, "--noprofile", "--norc", "-O", "extglob", "-n")
	check.Args[0], check.Env, check.Stdin = "bash", []string{}, strings.NewReader(command+"\n")
	complaint, err := check.CombinedOutput()
	if err == nil {
		return ""
	}
	return strings.TrimSpace(string(complaint))
}
