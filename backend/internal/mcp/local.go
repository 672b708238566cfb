package mcp

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"bottega/backend/internal/config/setting"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/textfile"
)

const maxEnvFile = 1 << 20

// localConnectors puts the older handshake first, since many programs exit or fall silent at the newer one.
func (v *server) localConnectors(d *setting.McpDefinition, env []string) ([]connector, error) {
	prepared, err := v.program(d, env)
	if err != nil {
		return nil, err
	}
	launch := func(l *link) (_ sdk.Transport, err error) {
		cmd := exec.Command(prepared.Path, prepared.Args[1:]...)
		cmd.Dir, cmd.Env = prepared.Dir, prepared.Env
		if l.process, err = startProcess(cmd, v.log); err != nil {
			return nil, fmt.Errorf("it could not be started: %w", err)
		}
		return &sdk.IOTransport{Reader: l.process, Writer: l.process, MaxLineLength: maxMessage}, nil
	}
	return []connector{{handshakeVersion, launch}, {"", launch}}, nil
}

// program adds the variables of the envFile to d.
func (e Entry) program(d *setting.McpDefinition, env []string) (*exec.Cmd, error) {
	if d.EnvFile != "" {
		variables, err := readEnvFile(mcpfile.From(e.Dir, d.EnvFile))
		if err != nil {
			return nil, fmt.Errorf("its envFile cannot be read: %w", err)
		}
		maps.Copy(variables, d.Env)
		d.Env = variables
	}
	for name, value := range d.Env {
		env = append(slices.Clip(env), name+"="+value)
	}
	dir := mcpfile.From(e.Dir, d.Cwd)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("its folder %s does not exist; fix \"cwd\" in %s", dir, e.File)
	}
	words := mcpfile.Words(*d, dir)
	program, err := loginenv.Find(env, dir, words[0])
	if err != nil {
		return nil, fmt.Errorf("its program %q was not found, or is not executable. Install it, or give its full path in %s", words[0], e.File)
	}
	cmd := exec.Command(program, words[1:]...)
	cmd.Dir, cmd.Env = dir, env
	return cmd, nil
}

func readEnvFile(path string) (map[string]string, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxEnvFile) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", path, maxEnvFile>>20)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = textfile.Plain(data)
	}
	if err != nil {
		return nil, err
	}
	variables := map[string]string{}
	for rest := string(data); rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		number := 1 + strings.Count(string(data[:len(data)-len(rest)]), "\n")
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			rest = after
			continue
		}
		name, _, found := strings.Cut(line, "=")
		if !found {
			return nil, fmt.Errorf("%s, line %d: write NAME=value", path, number)
		}
		var value string
		if value, rest, err = cutValue(strings.TrimLeft(rest[len(name)+1:], " \t")); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, number, err)
		}
		variables[strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))] = value
	}
	return variables, nil
}

// cutValue takes a value and the rest of its last line. One in quotes may have several lines.
func cutValue(text string) (value, rest string, err error) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		value, rest, _ = strings.Cut(text, "\n")
		value, _, _ = strings.Cut(value, " #")
		return strings.TrimSpace(value), rest, nil
	}
	for at := 1; at < len(text); at++ {
		if text[at] == '\\' && text[0] == '"' {
			at++
		} else if text[at] == text[0] {
			if value = text[1:at]; text[0] == '"' {
				value = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`).Replace(value)
			}
			_, rest, _ = strings.Cut(text[at:], "\n")
			return value, rest, nil
		}
	}
	return "", "", errors.New("the quote is not closed")
}
