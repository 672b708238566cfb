package bash

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// These lines use only builtins that bash 3.2 has. `\builtin` passes by aliases and functions.

// The shell keeps its two pipes far from the descriptors that scripts choose, and below the
// limit of 256 on macOS.
const reportFD, ordersFD = "217", "218"

// setup moves the pipes to high descriptors, and discards prompts and traces of our own lines.
// Traps run between commands, so the one for abortSignal drops the rest of a script even if the running program catches interrupts.
var setup = `exec ` + reportFD + `>&1 ` + ordersFD + `<&0 >/dev/null 2>&1; unset HISTFILE MAILCHECK PS1; ` +
	`trap '{ \builtin test -z "${BASH_SOURCE-}" || \builtin kill -INT $$; } 2>/dev/null' URG; ` +
	`trap ` + quote(`{ \builtin set +eux; `+report(midway)+`; } 2>/dev/null`) + " EXIT\n"

// tidy undoes anything that would break the next line.
// A command may even have overwritten the copies from which bash restores its standard streams.
// A shell that cannot restore them, as after `set -r`, is replaced.
const tidy = `\unset -f builtin; \builtin trap - DEBUG ERR RETURN INT; \builtin set +euxvH +o history +o emacs +o vi; ` +
	`\builtin unset PROMPT_COMMAND PS0 PS1 PS2 TMOUT; ` +
	`\command exec <&` + ordersFD + ` >/dev/null 2>&1 || \builtin exit "$__bottega_status"`

// report prints the fields that ReadReports expects.
func report(status string) string {
	const next = `; \builtin printf '\0'; `
	return `{ \builtin printf '\0` + reportStart + `\0%s\0' ` + status + `; ` + printDir() + next +
		`\builtin declare -p; \builtin test "$BASH_VERSINFO" -gt 3 || \builtin export -p` + next +
		`\builtin shopt -p; \builtin shopt -po pipefail noclobber noglob allexport; \builtin umask -p; \builtin declare -f; \builtin alias -p` + next +
		`\builtin printf '` + reportEnd + `\0'; } >&` + reportFD
}

func printDir() string {
	if runtime.GOOS == "windows" {
		return `\builtin pwd -W` // C:/shop, and not /c/shop
	}
	return `\builtin pwd`
}

// runLines sources a script on the terminal, runs after, and reports.
func runLines(script, dir, device, after string) string {
	run := fmt.Sprintf(`\builtin source %s 0<>%s 1>&0 2>&0`, quote(script), quote(device))
	if dir != "" {
		run = fmt.Sprintf(`\builtin cd -- %s 2<>%s && %s`, quote(dir), quote(device), run)
	}
	return reportAfter(run, after)
}

// reportAfter gives the report a line of its own, since an interrupt drops the rest of run's.
func reportAfter(run, after string) string {
	return run + `; __bottega_status=$?; ` + tidy + "\n" +
		`__bottega_status=${__bottega_status:-$?}; ` + tidy + "; " + after + report(`"$__bottega_status"`) +
		`; \builtin unset __bottega_status` + "\n"
}

// Alone is the whole script for a bash that runs one command.
// It restores a state, sources the script in dir unless that is empty, and appends its reports to a file.
func Alone(config Config, dir, reports string) string {
	lines := []string{`exec ` + reportFD + `>>` + quote(filepath.ToSlash(reports)), report(fresh), `shopt -s expand_aliases`}
	if config.State.variables != "" {
		given := strings.Join(slices.Sorted(maps.Keys(readExports(config.State.given))), " ")
		lines = append(lines, `{ unset `+given+`; `+config.State.restoreLine()+`} 2>/dev/null`)
	}
	if config.Physical {
		lines = append(lines, `\builtin set -P`)
	}
	if dir != "" {
		lines = append(lines, `\builtin cd -- `+quote(filepath.ToSlash(dir))+` || \builtin exit`)
	}
	// A command may replace the trap, or exit before the line that follows it.
	last := `{ __bottega_status=$?; \builtin set +eux; ` + report(midway) + `; } 2>/dev/null`
	lines = append(lines, `\builtin trap `+quote(last)+` EXIT`, `\builtin source `+quote(filepath.ToSlash(config.Script)), last)
	return strings.Join(append(lines, `\builtin exit "$__bottega_status"`), "\n") + "\n"
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
