package bash

import (
	"bufio"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"bottega/backend/internal/proc"
)

// A report is a row of fields, each ended by a NUL: reportStart, the exit code or another mark,
// the folder, the variables, the other definitions, and reportEnd.
const (
	reportStart = "report"
	reportEnd   = "end"
	midway      = "midway"
	// fresh marks the report of a shell that has done nothing yet.
	fresh = "fresh"
	// loaded marks the report of a subshell that has loaded a folder's variables.
	loaded = "loaded"
	// shellGone is a field that we write ourselves: children hold the pipe open after the shell.
	shellGone = "gone"

	maxField = 64 << 20
)

// State is what one shell hands to the next. It may hold secrets, so it goes to disk only
// on Windows, and briefly.
// The zero value is that of a new shell.
type State struct {
	Dir string

	variables   string
	definitions string // options, umask, functions and aliases
	// given are the variables as a new shell has them, where it rewrites those that we give it.
	given string
	// loaded are the variables of the last subshell that reported, and overlay is what the folder has set.
	loaded  string
	overlay *overlay
}

// Definitions is the code, in the shell's own language, that it reported after its variables.
func (s State) Definitions() string { return s.definitions }

// Report says how a command ended, or how far it has come.
type Report struct {
	ExitCode int
	State    State
	// Midway is set, and ExitCode is not, while the command still runs.
	Midway bool
	// Last is set when the shell has ended too.
	Last bool
	// Spent is set with Last for a shell that was meant to run only this command.
	Spent bool
}

// ownVariables matches the declarations of variables that each shell must keep for itself.
var ownVariables = sync.OnceValue(func() *regexp.Regexp {
	var temp string
	if runtime.GOOS == "darwin" { // where the sandbox has a temporary folder under another name
		temp = "TMPDIR|"
	}
	return regexp.MustCompile(`^(declare -\S+ )?(` + temp +
		`BASH|BASHOPTS|BASHPID|BASH_(ALIASES|ARG[CV]0?|CMDS|COMMAND|LINENO|MONOSECONDS|REMATCH|SOURCE|SUBSHELL|VERSINFO|VERSION)|` +
		`COLUMNS|LINES|DIRSTACK|EPOCH(REALTIME|SECONDS)|E?UID|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|PROMPT_COMMAND|` +
		`PS[012]|PWD|S?RANDOM|SECONDS|SHELLOPTS|TMOUT|_|__bottega_status|` + proc.TagVariable + `)(=|\n|$)`)
})

// declaration matches one of those that bash prints, up to the first line end that is not quoted.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(?:\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\n])*\n`)
})

// restoreLine brings a new shell to this state.
func (s State) restoreLine() string {
	variables := declaration().ReplaceAllStringFunc(s.variables, func(text string) string {
		if ownVariables().MatchString(text) {
			return ""
		}
		return text
	})
	return `\builtin eval ` + quote(variables) + `; \builtin eval ` + quote(s.definitions) + "\n"
}

// ReadReports passes on each report until the shell has gone, and returns the last
// state that it saw.
func ReadReports(pipe io.Reader, state State, onReport func(Report)) State {
	scanner := bufio.NewScanner(pipe)
	scanner.Buffer(make([]byte, 32<<10), maxField)
	scanner.Split(proc.ScanFields)
	var fields []string
	for scanner.Scan() && scanner.Text() != shellGone {
		switch field := scanner.Text(); {
		case field == reportStart:
			fields = fields[:0]
		case field == reportEnd && len(fields) == 4 && fields[0] == fresh:
			state.given = fields[2]
		case field == reportEnd && len(fields) == 4 && fields[0] == loaded:
			state.loaded = fields[2]
		case field == reportEnd && len(fields) == 4:
			state.Dir, state.variables, state.definitions = filepath.FromSlash(strings.TrimSuffix(fields[1], "\n")), fields[2], fields[3]
			code, _ := strconv.Atoi(fields[0])
			onReport(Report{ExitCode: code, State: state, Midway: fields[0] == midway})
		case len(fields) <= 4:
			fields = append(fields, field)
		}
	}
	_ = scanner.Err() // a report that is too long ends the shell, like any other end
	return state
}
