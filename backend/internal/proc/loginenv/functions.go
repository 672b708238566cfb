package loginenv

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Definition is a function of the profile, or a variable that it does not export.
type Definition struct {
	Name string
	// Code defines it in bash. It is empty for a function of another shell.
	Code     string
	Variable bool
}

// listings print each definition as two fields: f or v with its name, and its code.
var listings = map[string]string{
	"bash": `for __n in $(\builtin compgen -A function); do \builtin printf 'f%s\0' "$__n"; \builtin declare -f "$__n"; \builtin printf '\0'; done; ` +
		`for __n in $(\builtin compgen -v); do \builtin printf 'v%s\0' "$__n"; \builtin declare -p "$__n"; \builtin printf '\0'; done; `,
	"zsh":  `\builtin printf 'f%s\0\0' ${(k)functions}; `,
	"fish": `printf 'f%s\000\000' (functions --names); `,
}

var (
	// unexported matches what `declare -p` prints for an ordinary variable or array.
	unexported = regexp.MustCompile(`^declare -[-aAi]+ `)
	plainName  = regexp.MustCompile(`^[\w.:+-]+$`)
)

func readDefinitions(fields []string) (definitions []Definition) {
	for ; len(fields) >= 2 && fields[0] != ""; fields = fields[2:] {
		d := Definition{Name: fields[0][1:], Code: fields[1], Variable: fields[0][0] == 'v'}
		if plainName.MatchString(d.Name) && (!d.Variable || unexported.MatchString(d.Code)) {
			definitions = append(definitions, d)
		}
	}
	return definitions
}

// Manager returns the words of a bash command that defines a version manager's function, if name is one that env
// has set up. With evaluate, it is the command's output that does. This works whatever the user's shell is.
func Manager(env []string, name string) (words []string, evaluate bool) {
	source := func(variable, below string, arguments ...string) []string {
		file := filepath.Join(Get(env, variable), below)
		if _, err := os.Stat(file); err != nil || !filepath.IsAbs(Get(env, variable)) {
			return nil
		}
		return append([]string{"source", file}, arguments...)
	}
	switch name {
	case "nvm":
		return source("NVM_DIR", "nvm.sh", "--no-use"), false
	case "sdk":
		return source("SDKMAN_DIR", "bin/sdkman-init.sh"), false
	case "conda":
		return source("CONDA_EXE", "../../etc/profile.d/conda.sh"), false
	case "mamba", "micromamba":
		if program := Get(env, "MAMBA_EXE"); filepath.Base(program) == name {
			return []string{program, "shell", "hook", "--shell", "bash"}, true
		}
	case "pyenv", "rbenv", "nodenv":
		if program, err := LookPath(env, name); err == nil && Get(env, strings.ToUpper(name)+"_SHELL") != "" {
			return []string{program, "init", "-", "--no-rehash", "bash"}, true
		}
	}
	return nil, false
}
