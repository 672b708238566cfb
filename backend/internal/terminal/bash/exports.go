package bash

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Commands control what a shell reports, and restoring a report runs it as code.
// So a shell with more access than the previous one gets only plain values, which this file parses from the report.

// unportable matches the variables that mean something to bash itself, or put code into every program.
var unportable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(BASH.*|ENV|HIST.*|MAIL(CHECK|PATH)|OPT(IND|ERR)|PS[0-9]|OLDPWD|SHLVL|IFS|CDPATH|FUNCNEST|TAR_OPTIONS|` +
		`LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES)$`)
})

func portable(name string) bool {
	return syntax.ValidName(name) && !unportable().MatchString(name) && !ownVariables().MatchString(name)
}

// Exports lists, as NAME=value and in order, the exported variables that differ from those in env.
// What the folder has set is left out, since a shell with other rights loads that for itself.
func (s State) Exports(env []string) []string {
	values, given := s.overlay.without(lastExports.of(s.variables)), readExports(s.given)
	if s.given == "" {
		for _, entry := range env {
			name, value, _ := strings.Cut(entry, "=")
			given[name] = value
		}
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if was, set := given[name]; !set || was != values[name] {
			changed = append(changed, name+"="+values[name])
		}
	}
	return changed
}

// lastExports caches the last parse, because a command's state is requested several times and most commands change no variable.
var lastExports exportsMemo

type exportsMemo struct {
	mu        sync.Mutex
	variables string
	values    map[string]string
}

// of returns what readExports would. The map is shared.
func (m *exportsMemo) of(variables string) map[string]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if variables != m.variables {
		m.variables, m.values = variables, readExports(variables)
	}
	return m.values
}

func readExports(variables string) map[string]string {
	values := map[string]string{}
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(variables)) {
		if err != nil {
			break
		}
		if name, value, ok := exported(stmt); ok && portable(name) {
			values[name] = value
		}
	}
	return values
}

// exported reads a line such as `declare -x NAME="value"`. It runs nothing that the value names.
func exported(stmt *syntax.Stmt) (name, value string, ok bool) {
	clause, ok := stmt.Cmd.(*syntax.DeclClause)
	if !ok || len(clause.Args) != 2 {
		return "", "", false
	}
	flags, assign := clause.Args[0].Value, clause.Args[1]
	if flags == nil || !strings.Contains(flags.Lit(), "x") || assign.Name == nil || assign.Value == nil {
		return "", "", false
	}
	value, ok = literal(assign.Value)
	return assign.Name.Value, value, ok
}

// Portable is the folder and the exports alone, laid over env. They are set within the shell, so
// that they cannot affect a program that confines it.
func (s State) Portable(env []string) State {
	var variables strings.Builder
	for _, entry := range slices.Concat(env, s.Exports(env)) {
		if name, value, _ := strings.Cut(entry, "="); syntax.ValidName(name) && !ownVariables().MatchString(name) {
			variables.WriteString("declare -x " + name + "=" + quote(value) + "\n")
		}
	}
	return State{Dir: s.Dir, variables: variables.String()}
}

// Defines reports whether the shell has functions or aliases.
func (s State) Defines() bool {
	return strings.Contains(s.definitions, "\nalias ") || strings.Contains(s.definitions, " () \n") ||
		strings.Contains(s.definitions, "\nSet-Item ") // as PowerShell reports either
}
