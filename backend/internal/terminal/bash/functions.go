package bash

import (
	"regexp"
	"slices"
	"strings"

	"bottega/backend/internal/proc/loginenv"
)

// A profile's functions are lent to the command that calls one, and removed after it. Were they part of the
// state, each later report would carry them, and no approval rule would apply.

var builtins = strings.Fields(`. : [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown
	echo enable eval exec exit export false fc fg getopts hash help history jobs kill let local logout mapfile popd printf pushd pwd
	read readarray readonly return set shift shopt source suspend test times trap true type typeset ulimit umask unalias unset wait
	command_not_found_handle command_not_found_handler`)

// Taken reports whether a name means something without a profile. A function of that name is a wrapper, and is never lent.
func Taken(env []string, name string) bool {
	if slices.Contains(builtins, name) || strings.ContainsAny(name, `/\`) {
		return true
	}
	_, err := loginenv.LookPath(env, name)
	return err == nil
}

var identifier = regexp.MustCompile(`\w+`)

// Lend returns the code that defines those of calls that are a version manager's or the profile's.
func Lend(calls, env []string, profile []loginenv.Definition) string {
	var code strings.Builder
	whole := false
	for _, name := range calls {
		at := slices.IndexFunc(profile, func(d loginenv.Definition) bool { return d.Name == name && !d.Variable })
		switch words, evaluate := loginenv.Manager(env, name); {
		case evaluate:
			code.WriteString(unlessDefined("-F", name, `\builtin eval "$(`+quoteAll(words)+`)"`))
		case words != nil:
			code.WriteString(unlessDefined("-F", name, quoteAll(words)))
		case at < 0 || Taken(env, name):
		case profile[at].Code == "":
			code.WriteString(unlessDefined("-F", name, delegate(loginenv.Shell(env), name)))
		default:
			whole = true
		}
	}
	if whole {
		code.WriteString(wholeProfile(env, profile))
	}
	return code.String()
}

// wholeProfile defines every function, since one may call any other, and the variables that they name.
func wholeProfile(env []string, profile []loginenv.Definition) string {
	var code strings.Builder
	named := map[string]bool{}
	for _, d := range profile {
		if !d.Variable && !Taken(env, d.Name) {
			code.WriteString(unlessDefined("-F", d.Name, d.Code))
			for _, word := range identifier.FindAllString(d.Code, -1) {
				named[word] = true
			}
		}
	}
	for _, d := range profile {
		if d.Variable && named[d.Name] && portable(d.Name) {
			code.WriteString(unlessDefined("-p", d.Name, d.Code))
		}
	}
	// Bash needs extglob even to read a function that uses it.
	return `__bottega_glob=$(\builtin shopt -p extglob); \builtin shopt -s extglob; ` + code.String() +
		`\builtin eval "$__bottega_glob"; \builtin unset __bottega_glob; `
}

// delegate defines a function that has zsh or fish run its own.
func delegate(shell, name string) string {
	call := quoteAll([]string{shell, "-l", "-i", "-c", name + ` "$@"`, name})
	if strings.HasSuffix(shell, "fish") {
		call = quoteAll([]string{shell, "-l", "-i", "-c", name + " $argv", "--"})
	}
	return name + "() { " + call + ` "$@"; }`
}

func unlessDefined(kind, name, code string) string {
	return `\builtin declare ` + kind + ` -- ` + quote(name) + ` || \builtin eval ` + quote(code) + "; "
}

// lendLines returns what goes before and after a command, to define functions for it alone.
func lendLines(code string) (before, after string) {
	if code == "" {
		return "", ""
	}
	const list = `$(\builtin compgen -A function)`
	return `__bottega_had=` + list + `; __bottega_lent=(); { ` + code + `} </dev/null; ` +
			`while \builtin read -r __bottega_name; do [[ $'\n'$__bottega_had$'\n' == *$'\n'"$__bottega_name"$'\n'* ]] || ` +
			`__bottega_lent+=("$__bottega_name"); done < <(\builtin compgen -A function); \builtin unset __bottega_had __bottega_name` + "\n",
		`\builtin unset -f "${__bottega_lent[@]}"; \builtin unset __bottega_lent; `
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for n, word := range words {
		quoted[n] = quote(word)
	}
	return strings.Join(quoted, " ")
}
