package ignore

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

const maxIncludeDepth = 5

// GitDirs are where a repository keeps its data. They differ in a linked work tree.
type GitDirs struct {
	// Own holds HEAD and the index.
	Own string
	// Common holds the branches, the config and info/exclude.
	Common string
}

// FindGitDirs locates the data of the repository that dir lies in.
func FindGitDirs(dir string) (dirs GitDirs, found bool) {
	if root := enclosingRepository(dir); root != "" {
		return gitDirsAt(root)
	}
	return GitDirs{}, false
}

func enclosingRepository(dir string) string {
	for {
		if _, found := gitDirsAt(dir); found {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func gitDirsAt(root string) (GitDirs, bool) {
	own := filepath.Join(root, ".git")
	info, err := os.Stat(own)
	if err != nil {
		return GitDirs{}, false
	}
	if !info.IsDir() {
		target, isPointer := strings.CutPrefix(string(readRuleFile(own)), "gitdir:")
		if !isPointer {
			return GitDirs{}, false
		}
		own = absoluteFrom(root, target)
	}
	return GitDirs{Own: own, Common: absoluteFrom(own, string(readRuleFile(filepath.Join(own, "commondir"))))}, true
}

func absoluteFrom(dir, path string) string {
	path = strings.TrimSpace(path)
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		dir, _ = os.UserHomeDir()
		path = rest
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

type repository struct {
	GitDirs
	root  string
	cache *Cache
	index *index
}

func openRepository(cache *Cache, root string) *repository {
	dirs, found := gitDirsAt(root)
	if !found {
		return nil
	}
	return &repository{GitDirs: dirs, root: root, cache: cache}
}

// tracks reports whether rel, or anything below it, is in the index.
func (r *repository) tracks(rel string) bool {
	if r == nil {
		return false
	}
	if r.index == nil {
		r.index = r.cache.index(r.Own)
	}
	return r.index.holds(rel)
}

// excludeFiles are the user's and the repository's own, weakest first.
func (r *repository) excludeFiles() []string {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	configs := []string{filepath.Join(settings, "config"), filepath.Join(home, ".gitconfig")}
	if only := os.Getenv("GIT_CONFIG_GLOBAL"); only != "" {
		configs = []string{only}
	}
	global := filepath.Join(settings, "ignore")
	for _, file := range append(configs, filepath.Join(r.Common, "config")) {
		global = cmp.Or(excludesSetting(file, maxIncludeDepth), global)
	}
	return []string{absoluteFrom(r.root, global), filepath.Join(r.Common, "info", "exclude")}
}

// excludesSetting returns core.excludesFile as a config file, or one that it includes, sets it.
func excludesSetting(file string, depth int) string {
	text := readRuleFile(file)
	if lower := bytes.ToLower(text); !bytes.Contains(lower, []byte("clude")) {
		return "" // neither "excludesfile" nor "include": not worth parsing
	}
	parsed := config.New()
	_ = config.NewDecoder(bytes.NewReader(text)).Decode(parsed) // what precedes a bad line still counts
	setting := parsed.Section("core").Option("excludesfile")
	if depth > 0 {
		for _, included := range parsed.Section("include").OptionAll("path") {
			setting = cmp.Or(setting, excludesSetting(absoluteFrom(filepath.Dir(file), included), depth-1))
		}
	}
	return setting
}
