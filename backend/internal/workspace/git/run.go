package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// setting overrides one key of git's configuration.
type setting struct{ key, value string }

// Inert returns the variables under which git writes nothing that it need not, fetches nothing, and
// starts no monitor and no hook.
func Inert() []string { return inert(nil) }

func inert(more []setting) []string {
	settings := append([]setting{{"core.fsmonitor", "false"}, {"core.hooksPath", os.DevNull}}, more...)
	env := []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings))}
	for n, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, s.value))
	}
	return env
}

// run starts git in the opened folder, with the programs that a repository can name switched off.
// A command that reads the work tree must also pass the settings from withoutFilters.
func (r *Repo) run(ctx context.Context, settings []setting, args ...string) ([]byte, error) {
	env := r.env
	if env == nil {
		env = os.Environ()
	}
	env = slices.DeleteFunc(slices.Concat(env, inert(settings)), func(entry string) bool { return strings.HasPrefix(entry, "OPENAI_API_KEY=") })
	out, complaint, err := Command{Dir: r.dir, Env: env, Args: args}.Run(ctx)
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(complaint))
	}
	return out, nil
}

// ownSettings lists the repository's own config, with what that includes.
func (r *Repo) ownSettings(ctx context.Context) ([]setting, error) {
	out, err := r.run(ctx, nil, "config", "--list", "--show-scope", "-z")
	var own []setting
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 2; fields = fields[2:] {
		if scope := fields[0]; scope == "local" || scope == "worktree" {
			key, value, _ := strings.Cut(fields[1], "\n")
			own = append(own, setting{key, value})
		}
	}
	return own, err
}

// withoutFilters blanks the filter programs of the repository's own config. The user's global ones stay.
func (r *Repo) withoutFilters(ctx context.Context) ([]setting, error) {
	if r.trusted {
		return nil, nil
	}
	own, err := r.ownSettings(ctx)
	var blanks []setting
	for _, s := range own {
		if strings.HasPrefix(s.key, "filter.") {
			blanks = append(blanks, setting{s.key, ""})
		}
	}
	return blanks, err
}
