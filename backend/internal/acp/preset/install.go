package preset

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/proc/serverlog"
	"bottega/backend/internal/robustio"
)

const (
	versionTimeout = 10 * time.Second
	installTimeout = 30 * time.Minute
	maxComplaint   = 1000
)

// List says of each agent whether it can run, and what it lacks.
func (c Catalog) List(ctx context.Context, env []string) (agents []event.HostedAgent) {
	node := sync.OnceValue(func() int { return nodeVersion(ctx, env) })
	for _, name := range c.Names() {
		p := named(name)
		program, err := c.Program(name, c.Dir, env)
		agent := event.HostedAgent{Name: name, Title: p.title, Program: program.Path}
		definition, defined := c.Defined[name]
		if defined {
			agent.Definition = &definition
		}
		if p.pkg != "" && definition.Command == "" {
			agent.Package, agent.InstallMB, agent.Installed = p.pkg+"@"+p.version, p.megabytes, c.installed(p) != ""
			agent.Outdated = agent.Installed && c.installedVersion(p) != p.version
			if err = nil; agent.Program == "" || agent.Installed { // the user's own installation may include Node.js
				err = p.checkRequirements(node(), env)
			}
		}
		if err != nil {
			agent.Problem = err.Error()
		}
		agents = append(agents, agent)
	}
	return agents
}

func (c Catalog) installedVersion(p preset) string {
	var manifest struct{ Version string }
	data, _ := os.ReadFile(filepath.Join(c.Dir, p.name, "node_modules", p.pkg, "package.json"))
	_ = json.Unmarshal(data, &manifest) // a damaged one counts as outdated
	return manifest.Version
}

// nodeVersion is the major version, or 0 where there is no Node.js.
func nodeVersion(ctx context.Context, env []string) (major int) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	home, _ := os.UserHomeDir()
	output, _ := run(ctx, env, home, "node", "--version")
	_, _ = fmt.Sscanf(output, "v%d", &major)
	return major
}

func (p preset) checkRequirements(node int, env []string) error {
	switch _, noNpm := loginenv.LookPath(env, "npm"); {
	case node == 0:
		return fmt.Errorf("%s needs Node.js %d or later, and none was found", p.title, max(p.node, 20))
	case node < p.node:
		return fmt.Errorf("%s needs Node.js %d or later, and this is %d", p.title, p.node, node)
	case noNpm != nil:
		return fmt.Errorf("%s is installed with npm, which was not found", p.title)
	}
	return nil
}

// Install puts a preset into the catalog's folder, in place of an earlier version. A failure changes nothing.
func (c Catalog) Install(ctx context.Context, name string, env []string) error {
	p := named(name)
	return c.changing(p, func(dir string) error {
		if err := p.checkRequirements(nodeVersion(ctx, env), env); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, installTimeout)
		defer cancel()
		fresh := dir + ".new"
		defer os.RemoveAll(fresh)
		if err := errors.Join(os.RemoveAll(fresh), os.Mkdir(fresh, 0o700)); err != nil {
			return err
		}
		if output, err := run(ctx, env, fresh, "npm", "install", "--prefix", fresh, "--no-audit", "--no-fund", p.pkg+"@"+p.version); err != nil {
			return fmt.Errorf("npm could not install %s: %w\n%s", p.title, err, clip.Tail(output, maxComplaint))
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		return robustio.Rename(fresh, dir)
	})
}

// Uninstall removes what Install has put there. The agent's own settings and sign-in stay.
func (c Catalog) Uninstall(name string) error { return c.changing(named(name), os.RemoveAll) }

func (c Catalog) changing(p preset, change func(dir string) error) error {
	if p.pkg == "" {
		return fmt.Errorf("%q is not an agent that Bottega can install", p.name)
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.Dir, p.name+".lock"))
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%s is already being installed", p.title)
	}
	return change(filepath.Join(c.Dir, p.name))
}

// run returns all that a program prints, and leaves none of its processes behind.
func run(ctx context.Context, env []string, dir, name string, args ...string) (string, error) {
	path, err := loginenv.LookPath(env, name)
	if err != nil {
		return "", err
	}
	var output serverlog.Log
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, env, &output, &output, proc.Grace
	family, err := proc.Start(cmd)
	if err != nil {
		return "", err
	}
	defer family.End()
	defer context.AfterFunc(ctx, func() { family.Signal(os.Kill) })()
	if code := family.Wait(); ctx.Err() != nil {
		return "", ctx.Err()
	} else if code != 0 {
		err = fmt.Errorf("it exited with code %d", code)
	}
	return strings.TrimSpace(output.String()), err
}
