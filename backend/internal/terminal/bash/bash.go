// Package bash runs one command after another in an interactive bash that keeps its state. Commands have the terminal to themselves.
// The shell reads its orders from one pipe and reports on another, so a command cannot hide or fake its end by printing or
// by changing the prompt.
package bash

import (
	"os/exec"

	"bottega/backend/internal/terminal/tty"
)

// Config is what a shell starts from.
type Config struct {
	TTY *tty.TTY
	// Program is the path of bash.
	Program string
	// Env is the environment of a first shell. Later ones get theirs from State.
	Env   []string
	State State
	// Script is the path of a file that the shell may use for its commands.
	Script string
	// Wrapper is a command that starts bash, given its words, in a sandbox.
	Wrapper []string
	// Start, if set, replaces exec.Cmd.Start.
	Start func(*exec.Cmd) error
	// Physical makes cd take .. as other programs do, and not by cutting the path short.
	Physical bool
	// Admits returns the test of whether a variable that a folder sets may reach commands.
	Admits func() func(name, value string) bool
}

// Order is a command, and what it runs with.
type Order struct {
	Command string
	// Dir, if set, is a folder to change to first.
	Dir    string
	Folder Folder
	// Functions comes from Lend.
	Functions string
}

// Prepare makes a command a script for the bash at program to source, and returns the most Midway
// reports that it can make. With moved, the first is at its start. A command with bad syntax
// prints bash's complaint and ends with code 2; no part of it runs.
func Prepare(program, command string, moved bool) (script string, checkpoints int) {
	parsed := parse(command)
	if inlined := inlineHeredocs(command, parsed); inlined != command {
		command, parsed = inlined, parse(inlined)
	}
	if parsed == nil {
		if complaint := checkSyntax(program, command); complaint != "" {
			command = `\builtin printf '%s\n' ` + quote(complaint) + `; \builtin return 2`
		}
	}
	script, checkpoints = addCheckpoints(command, parsed, moved)
	return script + "\n", checkpoints
}
