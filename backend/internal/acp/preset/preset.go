// Package preset finds the programs of hosted agents, and installs those that Bottega knows.
package preset

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/proc/loginenv"
)

// preset is an agent that is installed from npm.
type preset struct {
	name, title  string
	pkg, version string
	program      string
	args         []string
	// signIn replaces args to sign in, unless the agent names a way itself.
	signIn []string
	// node is the oldest major version of Node.js that it runs on, and megabytes its size on Linux.
	node, megabytes int
}

var presets = []preset{
	{name: "claude", title: "Claude Code", pkg: "@agentclientprotocol/claude-agent-acp", version: "0.101.0", program: "claude-agent-acp", node: 22, megabytes: 410},
	{name: "codex", title: "Codex", pkg: "@agentclientprotocol/codex-acp", version: "2.13.0", program: "codex-acp", signIn: []string{"cli", "login"}, node: 20, megabytes: 450},
	{name: "gemini", title: "Gemini CLI", pkg: "@google/gemini-cli", version: "0.72.0", program: "gemini", args: []string{"--acp"}, signIn: []string{}, node: 20, megabytes: 100},
	{name: "opencode", title: "opencode", pkg: "opencode-ai", version: "1.19.5", program: "opencode", args: []string{"acp"}, signIn: []string{"auth", "login"}, megabytes: 410},
}

func named(name string) preset {
	if at := slices.IndexFunc(presets, func(p preset) bool { return p.name == name }); at >= 0 {
		return presets[at]
	}
	return preset{name: name, title: name}
}

// Title is what the user calls an agent.
func Title(name string) string { return named(name).title }

// Catalog is the presets, and the agents that the settings define.
type Catalog struct {
	Defined map[string]setting.AgentDefinition
	// Dir holds what Bottega has installed.
	Dir string
}

// Names lists the presets first.
func (c Catalog) Names() (names []string) {
	for _, p := range presets {
		names = append(names, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Defined)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Check returns an error if no agent has this name.
func (c Catalog) Check(name string) error {
	if names := c.Names(); !slices.Contains(names, name) {
		return fmt.Errorf("there is no agent named %q. Choose from %s, or add it to the settings under \"agents\"", name, strings.Join(names, ", "))
	}
	return nil
}

// Program is an agent that is ready to start.
type Program struct {
	Title, Path string
	Args, Env   []string
	// SignIn is the arguments that sign in to a preset, or nil.
	SignIn []string
}

// Command runs the program with some arguments.
func (p Program) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.Path, args...)
	cmd.Env = slices.Clone(p.Env)
	return cmd
}

// Program finds an agent for the workspace at root.
// A relative command is resolved from the home folder, so that no workspace file can impersonate it.
func (c Catalog) Program(name, root string, env []string) (Program, error) {
	if err := c.Check(name); err != nil {
		return Program{}, err
	}
	p, defined := named(name), c.Defined[name]
	d := mcpfile.Expand(setting.McpDefinition{Command: defined.Command, Args: defined.Args, Env: defined.Env, Cwd: "~/"}, root,
		func(variable string) string { return loginenv.Get(env, variable) })
	program := Program{Title: p.title, Env: slices.Clone(env), SignIn: p.signIn}
	for _, variable := range slices.Sorted(maps.Keys(d.Env)) {
		program.Env = append(program.Env, variable+"="+d.Env[variable])
	}
	var err error
	switch {
	case d.Command != "":
		words := mcpfile.Words(d, d.Cwd)
		if program.Path, err = loginenv.Find(program.Env, d.Cwd, words[0]); err != nil {
			return program, fmt.Errorf("the program %q of the agent %s was not found, or is not executable. Install it, or give its full path in the settings", words[0], p.title)
		}
		program.Args = words[1:]
	case p.program == "":
		return program, fmt.Errorf("the agent %s needs a \"command\" in the settings", p.title)
	default:
		if program.Path, err = loginenv.LookPath(program.Env, p.program); c.installed(p) != "" || err != nil {
			program.Path = c.installed(p)
		}
		if program.Path == "" {
			return program, fmt.Errorf("%s is not installed. Install it in Settings, under Agents, or with `npm install -g %s`", p.title, p.pkg)
		}
		program.Args = slices.Concat(p.args, d.Args)
	}
	return program, nil
}

// installed is the program that Bottega has installed for a preset, or "".
func (c Catalog) installed(p preset) string {
	path, _ := exec.LookPath(filepath.Join(c.Dir, p.name, "node_modules", ".bin", cmp.Or(p.program, "none")))
	return path
}
