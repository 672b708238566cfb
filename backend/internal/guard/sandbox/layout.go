package sandbox

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/ignore"
)

// layout is the file system as a confined shell has it. The rest can be read and not written.
// Its paths have their links resolved.
type layout struct {
	root     string
	temp     []string
	caches   []string
	outputs  []string // of a monorepo, above root
	private  []privateFolder
	hidden   []string
	readable []string // within hidden folders
	// enclosing are Bottega's folders around a worktree. They are hidden, except for top, the work tree of its repository.
	enclosing []string
	top       string
	// needed are folders that must stay visible even if they are inside a temporary folder.
	needed    []string
	protected []string // within root
	git       []gitFolder
}

// privateFolder is a folder of the user's in which tools make folders of their own. Programs outside the sandbox
// run what they find there, so on Linux a command's additions go to own, where only the sandbox sees them.
type privateFolder struct{ dir, own string }

// credentials are where the usual programs keep secrets, below the home folder.
var credentials = []string{
	".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".oci", ".password-store", ".netrc", ".git-credentials",
	".pgpass", ".pypirc", ".vault-token", ".Xauthority", ".bash_history", ".zsh_history", ".mozilla", ".thunderbird",
	".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".terraform.d/credentials.tfrc.json",
	".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".codex/auth.json", ".claude/.credentials.json", ".cursor/mcp.json",
	".config/gcloud", ".config/gh", ".config/glab-cli", ".config/hub", ".config/op", ".config/rclone", ".config/git/credentials",
	".config/google-chrome", ".config/chromium", ".config/BraveSoftware", ".local/share/keyrings", ".local/share/kwalletd",
	"Library/Keychains", "Library/Cookies", "Library/Application Support/Google/Chrome", "Library/Application Support/Firefox",
}

func (s *Sandbox) layout(env []string) layout {
	home := loginenv.Get(env, "HOME")
	l := layout{
		root:      s.options.Workspace.Root(),
		temp:      existing("/tmp", "/var/tmp", loginenv.Get(env, "TMPDIR")),
		outputs:   monorepoOutputs(s.options.Workspace.Root()),
		hidden:    existing(s.options.Private...),
		readable:  existing(s.options.Readable...),
		needed:    existing(append(filepath.SplitList(loginenv.Get(env, "PATH")), home)...),
		protected: existing(append(s.definitions(), nestedRepositories(s.options.Workspace.Root(), maxRepositoryDepth)...)...),
	}
	for _, name := range credentials {
		l.hidden = append(l.hidden, existing(filepath.Join(home, name))...)
	}
	l.hidden = append(l.hidden, existing(loginenv.Get(env, "SSH_AUTH_SOCK"), loginenv.Get(env, "XAUTHORITY"))...)
	for _, c := range caches(env) {
		if !l.inRoot(c.dir) { // where a command could swap it for a link to anywhere
			l.caches = append(l.caches, existing(c.dir)...)
		}
	}
	if dirs, found := ignore.FindGitDirs(l.root); found {
		l.needed = append(l.needed, existing(dirs.Own, dirs.Common)...)
	}
	for _, repo := range workspace.Monorepos(l.root) {
		l.needed = append(l.needed, filepath.Dir(repo.Output))
	}
	// A variable that points somewhere odd must not hide or open up the home folder.
	holdsHome := func(dir string) bool {
		return slices.ContainsFunc(existing(home), func(home string) bool { return workspace.WithinAny([]string{dir}, home) })
	}
	l.caches = slices.DeleteFunc(l.caches, holdsHome)
	for _, folder := range privateFolders(env) {
		for _, dir := range existing(folder.dir) {
			if s.options.CacheDir != "" && !holdsHome(dir) && !l.inRoot(dir) && !slices.Contains(l.temp, dir) {
				l.private = append(l.private, privateFolder{dir, filepath.Join(s.options.CacheDir, url.PathEscape(dir))})
			}
		}
	}
	l.temp = slices.DeleteFunc(l.temp, func(dir string) bool { return dir != "/tmp" && holdsHome(dir) || l.inRoot(dir) })
	if repo := git.Open(l.root); repo != nil {
		l.top = repo.Top()
		l.enclosing = slices.DeleteFunc(existing(s.options.Private...), func(dir string) bool {
			return holdsHome(dir) || dir == l.top || !workspace.WithinAny([]string{dir}, l.top)
		})
	}
	l.hidden = slices.DeleteFunc(l.hidden, func(dir string) bool { return workspace.WithinAny([]string{dir}, l.root) })
	l.protected = slices.DeleteFunc(l.protected, func(path string) bool { return !l.inRoot(path) })
	return l
}

func (l layout) inRoot(path string) bool { return workspace.WithinAny([]string{l.root}, path) }

// existing resolves the absolute paths that lead somewhere, and drops the others.
func existing(paths ...string) []string {
	var found []string
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) && !slices.Contains(found, resolved) {
			found = append(found, resolved)
		}
	}
	return found
}

// cache is a folder that builds write to. If it has an owner, that program cannot work without it.
type cache struct{ dir, owner string }

func caches(env []string) []cache {
	home := loginenv.Get(env, "HOME")
	either := func(variable string, usual ...string) string {
		return cmp.Or(loginenv.Get(env, variable), filepath.Join(usual...))
	}
	base := either("XDG_CACHE_HOME", home, ".cache")
	uv := filepath.Join(base, "uv") // on macOS too, where making one in Library would move the user's cache there
	if runtime.GOOS == "darwin" {
		base = filepath.Join(home, "Library", "Caches")
	}
	goPath, _, _ := strings.Cut(either("GOPATH", home, "go"), string(filepath.ListSeparator))
	cargo := either("CARGO_HOME", home, ".cargo")
	found := []cache{
		{either("GOCACHE", base, "go-build"), "go"},
		{either("GOMODCACHE", goPath, "pkg", "mod"), "go"},
		{filepath.Join(goPath, "pkg", "sumdb"), "go"},
		{either("npm_config_cache", home, ".npm"), "npm"},
		{filepath.Join(cargo, "registry"), "cargo"},
		{filepath.Join(cargo, "git"), "cargo"},
		{either("UV_CACHE_DIR", uv), "uv"},
		{filepath.Join(base, "golangci-lint"), "golangci-lint"},
		{either("GOPLSCACHE", base, "gopls"), "gopls"},
		{filepath.Join(base, "goimports"), "gopls"},
		{filepath.Join(home, ".m2", "repository"), "java"}, // a project may bring its own Maven
		{filepath.Join(pnpmHome(env), "store"), "pnpm"},
		{dir: either("PIP_CACHE_DIR", base, "pip")},
		{dir: either("CCACHE_DIR", base, "ccache")},
		{dir: filepath.Join(either("GRADLE_USER_HOME", home, ".gradle"), "caches")},
	}
	for _, name := range []string{"uv", "yarn", "Yarn", "pnpm", "deno", "node-gyp", "sccache", "staticcheck", "composer", "zig"} {
		found = append(found, cache{dir: filepath.Join(base, name)})
	}
	for _, name := range []string{".bun/install/cache", ".nuget/packages"} {
		found = append(found, cache{dir: filepath.Join(home, name)})
	}
	return found
}

func dataHome(env []string) string {
	return cmp.Or(loginenv.Get(env, "XDG_DATA_HOME"), filepath.Join(loginenv.Get(env, "HOME"), ".local", "share"))
}

func pnpmHome(env []string) string {
	usual := filepath.Join(dataHome(env), "pnpm")
	if runtime.GOOS == "darwin" && loginenv.Get(env, "XDG_DATA_HOME") == "" {
		usual = filepath.Join(loginenv.Get(env, "HOME"), "Library", "pnpm")
	}
	return cmp.Or(loginenv.Get(env, "PNPM_HOME"), usual)
}

// privateFolders lists the places for a privateFolder, each with the program for which it is made.
func privateFolders(env []string) []cache {
	home := loginenv.Get(env, "HOME")
	if runtime.GOOS != "linux" {
		return nil
	}
	found := []cache{
		{filepath.Join(home, ".cache"), "sh"},
		{cmp.Or(loginenv.Get(env, "UV_TOOL_DIR"), filepath.Join(dataHome(env), "uv", "tools")), "uv"},
		{cmp.Or(loginenv.Get(env, "UV_PYTHON_INSTALL_DIR"), filepath.Join(dataHome(env), "uv", "python")), "uv"},
		{filepath.Join(pnpmHome(env), ".tools"), "pnpm"},
		{filepath.Join(home, ".m2", "wrapper"), "java"},
	}
	if other := loginenv.Get(env, "XDG_CACHE_HOME"); other != "" && filepath.Clean(other) != found[0].dir {
		found = append(found, cache{other, "sh"})
	}
	return found
}

// makeCaches creates the caches that installed programs need, since they could not from within.
func makeCaches(env []string) {
	for _, c := range append(caches(env), privateFolders(env)...) {
		if c.owner == "" || !filepath.IsAbs(c.dir) {
			continue
		}
		if _, err := loginenv.LookPath(env, c.owner); err == nil {
			_ = os.MkdirAll(c.dir, 0o755) // after an error, the program reports the missing folder
		}
	}
}
