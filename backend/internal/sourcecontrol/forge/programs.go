package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/proc/serverlog"
)

const (
	patience     = time.Minute
	maxComplaint = 2 << 10
)

// Programs runs the user's own gh, glab and ssh.
type Programs struct {
	Env []string
	// Dir is outside the repository, so that they can neither push nor read its config.
	Dir string
}

func (p Programs) run(ctx context.Context, name string, input []byte, args ...string) ([]byte, error) {
	path, err := loginenv.LookPath(p.Env, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// A forced terminal or colour would spoil the JSON.
	env := append(slices.Clip(p.Env), "NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=", "GH_NO_UPDATE_NOTIFIER=1", "GLAB_CHECK_UPDATE=false")
	var out, complaint bytes.Buffer
	command := exec.CommandContext(ctx, path, args...)
	command.Dir, command.Env, command.WaitDelay = p.Dir, env, time.Second
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), &out, &complaint
	switch err := command.Run(); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("%s did not respond within a minute", name)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was stopped", name)
	case err != nil:
		return nil, errors.New(strings.TrimSpace(serverlog.Plain(clip.Head(complaint.String()+out.String(), maxComplaint))))
	}
	return out.Bytes(), nil
}

// Locate is Parse, with an alias from ssh's config replaced by the host that it stands for.
func (p Programs) Locate(ctx context.Context, address string) (Repository, error) {
	r, err := Parse(address)
	if !r.overSSH {
		return r, err
	}
	if !strings.Contains(r.Host, ".") || strings.Contains(r.Host, ".com-") {
		config, _ := p.run(ctx, "ssh", nil, "-G", "--", r.Host) // the alias is then the best guess
		for line := range strings.Lines(string(config)) {
			if host, found := strings.CutPrefix(strings.TrimSpace(line), "hostname "); found && validHost.MatchString(host) {
				r.Host = host
			}
		}
	}
	if site, found := map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}[r.Host]; found {
		r.Host = site
	}
	return r, nil
}

// Client returns the program that is signed in to a host, or says why there is none.
// Asking first keeps a token from the environment away from a host that only the repository names.
func (p Programs) Client(ctx context.Context, host string) (Client, error) {
	names, why := []string{"gh", "glab"}, errors.New("neither gh nor glab is installed")
	if strings.Contains(host, "github") {
		names, why = names[:1], errors.New("the gh program is not installed")
	} else if strings.Contains(host, "gitlab") {
		names, why = names[1:], errors.New("the glab program is not installed")
	}
	for _, name := range names {
		if _, err := p.run(ctx, name, nil, "auth", "status", "--hostname", host); err == nil {
			return Client{p, name, host}, nil
		} else if !errors.Is(err, exec.ErrNotFound) {
			why = fmt.Errorf("the %s program is not signed in to %s, or cannot reach it", name, host)
		}
	}
	return Client{}, why
}

// Client is a program that is signed in to a host.
type Client struct {
	programs Programs
	Name     string
	host     string
}

// call gets a path of the forge's API, or posts a body to it.
func (c Client) call(ctx context.Context, path string, body map[string]any, answer any) error {
	args, input := []string{"api", "--hostname", c.host, path}, []byte(nil)
	if body != nil {
		input, _ = json.Marshal(body) // strings, numbers and booleans
		args = append(args, "--method", "POST", "--header", "Content-Type: application/json", "--input", "-")
	}
	out, err := c.programs.run(ctx, c.Name, input, args...)
	if err == nil && json.Unmarshal(out, answer) != nil {
		return fmt.Errorf("%s returned a response that cannot be read: %s", c.Name, clip.Head(string(out), maxComplaint))
	}
	return err
}
