package git

import (
	"context"
	"slices"
	"strings"
)

// Config is git's settings from every scope. Sections and keys are in lower case, and a subsection is as written.
type Config map[string]string

// Config reads it. The last value of a key wins.
func (r *Repo) Config(ctx context.Context) (Config, error) {
	out, err := r.run(ctx, nil, "config", "--list", "-z")
	config := Config{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if config[key] = value; !hasValue {
			config[key] = "true"
		}
	}
	return config, err
}

// Remotes names those that have an address, in order.
func (c Config) Remotes() (names []string) {
	for key := range c {
		if rest, isRemote := strings.CutPrefix(key, "remote."); isRemote && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// RemoteURL is the address from which a remote is fetched, after the config's rewriting.
func (r *Repo) RemoteURL(remote string) string { return r.line("remote", "get-url", "--", remote) }
