package trust

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/jsonfile"
)

// SetupFile says how to prepare a new worktree.
const SetupFile = ".cursor/worktrees.json"

// Setup is the commands that prepare a new worktree, or else the absolute path of a script that does.
type Setup struct {
	Commands []string
	Script   string
}

// UnmarshalJSON reads a list of commands, or the path of a script.
func (s *Setup) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.Commands) != nil && json.Unmarshal(data, &s.Script) != nil {
		return errors.New("a setup is a list of commands, or the path of a script")
	}
	return nil
}

func (t Trust) setupDefinitions() (setup Setup, definitions []definition, problems []string) {
	var file struct {
		Any     *Setup `json:"setup-worktree"`
		Unix    *Setup `json:"setup-worktree-unix"`
		Windows *Setup `json:"setup-worktree-windows"`
	}
	path := t.Workspace.Abs(SetupFile)
	if problems = load(path, func() error { return jsonfile.File(path).Read(&file) }); problems != nil {
		return setup, nil, problems
	}
	own := file.Unix
	if runtime.GOOS == "windows" {
		own = file.Windows
	}
	setup = *cmp.Or(own, file.Any, &Setup{})
	found := definition{Program: event.Program{Source: "Worktree setup", Name: SetupFile, Command: cmp.Or(setup.Script, strings.Join(setup.Commands, "\n"))}}
	if found.Command == "" {
		return Setup{}, nil, nil
	}
	if found.scripts = t.scriptsOf(found.Command); setup.Script != "" {
		if !filepath.IsAbs(setup.Script) {
			setup.Script = filepath.Join(filepath.Dir(path), setup.Script)
		}
		found.scripts = t.inWorkspace([]string{setup.Script})
	}
	return setup, []definition{found}, nil
}

// ErrUntrusted means that the user has not agreed to a definition as it is now.
var ErrUntrusted = errors.New("it is not trusted")

// Setup returns the workspace's setup, which is empty if it defines none.
func (t Trust) Setup() (Setup, error) {
	setup, definitions, problems := t.setupDefinitions()
	if len(problems) > 0 {
		return Setup{}, errors.New(problems[0])
	} else if len(definitions) > 0 && !t.trusts(definitions[0]) {
		return Setup{}, ErrUntrusted
	}
	return setup, nil
}
