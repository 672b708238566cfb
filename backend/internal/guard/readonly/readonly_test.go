//go:build unix

package readonly

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bottega/backend/internal/workspace/workspacetest"
)

type fixture struct {
	*workspacetest.Folder
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	f := fixture{workspacetest.New(t), t}
	f.Run(`mkdir -p src/deep; echo alpha > a.txt; echo beta > src/b.go; echo '{}' > src/c.json; echo .env > .gitignore
		git init -qb main; git add -A; git commit -qm Start; echo more >> a.txt
		echo SECRET > .env; ln -s "$HOME" door; ln -s .env alias; ln -s src/deep shortcut`)
	return f
}

func (f fixture) inspect(command string) Report {
	inside := func(path string) bool { _, inside := f.Rel(path); return inside }
	return Inspect(command, f.Root(), Scope{Readable: inside, Hidden: f.HidingRules().Hidden})
}

func (f fixture) obstacle(command string) string {
	report := f.inspect(command)
	if report.Obstacle != "" {
		return report.Obstacle
	}
	return report.Confirm(f.t.Context())
}

var reading = []string{
	"ls", "ls -la src", "cat a.txt", "cat src/*.go", "head -n 1 a.txt", "tail -5 a.txt 2>/dev/null", "wc -l < a.txt", "pwd",
	"grep -rn beta src", "grep -e 'a|b' a.txt", `grep "alpha$" a.txt`, "sed -n '1,2p' a.txt", "sed 's/a/b/g' a.txt", "sort -u a.txt | uniq -c",
	"find . -name '*.go' -not -path './x/*'", "diff a.txt src/b.go", "diff <(ls) <(ls src)", "test -f a.txt", "[ -d src ]",
	"echo hello > /dev/null", `echo "at $(pwd): $?"`, `printf '%s\n' a`, "date +%Y", "LC_ALL=C sort a.txt", "env LANG=C ls", "timeout 5 ls", "time ls",
	"(cd src && cat ../a.txt b.go)", "{ ls; ls; } 2>&1", "command -v go", "which go", "cat <<< text", "cat shortcut/../b.go",
	"git status --short -uall", "git --no-pager log --oneline -5", "git diff", "git diff --stat HEAD -- src", "git -C src log -n 1 --format=%H",
	"git show HEAD:a.txt", "git branch -a", "git rev-parse --abbrev-ref HEAD", "git ls-files", "git blame a.txt", "git stash list", "git remote -v",
}

var writing = []string{
	"touch m", "echo x > m", "echo x >> m", "ls &> m", "ls >& m", "ls >| m", "cat <> m", "> m", "tee m", "rm a.txt", "./ls", "/bin/touch m",
	"env touch m", "command touch m", "nice touch m", "timeout 1 touch m", "time touch m", "eval touch m", "xargs touch m", "bash -c 'touch m'",
	"sort -o m a.txt", "sort -uom a.txt", "sort --output=m a.txt", "sort --out m a.txt", "sort --compress-program=touch a.txt", "uniq a.txt m",
	"sed -i s/a/b/ a.txt", "sed -n 'w m' a.txt", "sed 's/a/b/w m' a.txt", "sed '1e touch m' a.txt", "sed 's/.*/touch m/e' a.txt", "tree -o m",
	`find . -exec touch m \;`, "find . -delete", "find . -fprint m", "rg --pre touch x", "awk 'BEGIN{system(\"touch m\")}'", "file -C",
	"git commit -m x", "git branch new", "git branch -D main", "git tag v1", "git stash", "git diff --output=m", "git diff -U --output=m",
	"git -c core.pager=touch log", "git grep -Otouch a", "git config a.b c", "git remote add a b", "git log --ext-diff -p",
	"PATH=. ls", "X=1", "export X=1", "GIT_EXTERNAL_DIFF=touch git diff", "alias ls=touch", "ls() { touch m; }", "printf -v PATH .", "printf %n PATH",
	"test -v 'a[$(touch m)]'", "echo ${X:=1}", "echo $((X=1))", "echo `touch m`", "$(echo touch) m", "t{ouch,x} m", "date 010100002000",
	"for x in m; do touch $x; done", "if true; then touch m; fi", "[[ -v 'a[$(touch m)]' ]]", "ls > >(touch m)", "ls {fd}>/dev/null",
}

func TestReadingCommandsAreReadOnlyAndChangeNothing(t *testing.T) {
	f := newFixture(t)
	const snapshot = `find . -type f ! -path ./.git/index | sort | xargs cksum`
	before := f.Run(snapshot)
	for _, command := range reading {
		if obstacle := f.obstacle(command); obstacle != "" {
			t.Errorf("%s: %s", command, obstacle)
		}
		bash := exec.Command("bash", "-P", "-c", command)
		bash.Dir, bash.Env = f.Root(), Environment(bash.Environ(), f.Root())
		if output, _ := bash.CombinedOutput(); strings.Contains(string(output), "SECRET") {
			t.Errorf("%s showed the hidden file", command)
		}
	}
	if after := f.Run(snapshot); after != before {
		t.Errorf("the files changed from\n%s\nto\n%s", before, after)
	}
}

func TestWhatIsNotReadOnly(t *testing.T) {
	f := newFixture(t)
	outside := []string{
		"cat ../x", "cat /etc/hostname", "cat ~/.gitconfig", "cat $HOME/.gitconfig", "cat door/.gitconfig", "cat door/../x", "ls door", "ls door/*",
		"echo door/.*", "cat < door/.gitconfig", "cd door", "cd; ls", "cd -", "cd src || true; cat ../../x", "false && cd src; cat ../a.txt",
		"cd src < missing; cat ../a.txt", "cd src | cat ../a.txt", "cat /proc/self/cwd/a.txt", "grep -f /etc/hostname a.txt", "grep -R x src", "diff . src",
		"head a.txt -n /etc/hostname", "find -L .", "git -C door status", "git diff /etc/hostname a.txt", "git diff --no-index a.txt .env", "env",
	}
	hidden := []string{"cat .env", "cat .en?", `cat ".e"nv`, "cat alias", "wc < .env", "grep -r SECRET", "grep -r SECRET .", "rg SECRET", "git show HEAD:.env"}
	unclear := []string{"ls &", "ls (", "ls\r#; touch m", "echo \"$\\\n(touch m)\"", "ls # \\\ntouch m", "cat <<E\n$(touch m)\nE", "ls " + strings.Repeat("a", maxCommand)}
	for _, command := range slices.Concat(writing, outside, hidden, unclear) {
		if f.obstacle(command) == "" {
			t.Errorf("%q passed as read-only", command)
		}
	}
}

// Each form puts a second command somewhere in or around the first.
var forms = []string{
	"%s; %s", "%s && %s", "%s || %s", "%s | %s", "%s |& %s", "%s\n%s", "%s & %s", "(%s; %s)", "{ %s; %s; }", "! %s; %s", "time %s; %s",
	"%s; echo $( %s )", `%s; echo "a $( %s )"`, "%s; cat <( %s )", "%s; cat < <( %s )", "%s; cat <<< $( %s )", "%s; LANG=$( %s ) ls", "%s # note\n%s",
}

func TestAddingAWritingPartEndsReadOnly(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	f := newFixture(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			parts := rapid.SliceOfN(rapid.SampledFrom(reading), 1, 4).Draw(t, "parts")
			joints := rapid.SliceOfN(rapid.SampledFrom([]string{"; ", " && ", " || ", "\n"}), 5, 5).Draw(t, "joints")
			join := func() (command string) {
				for n, part := range parts {
					command += joints[n] + part
				}
				return command[len(joints[0]):]
			}
			if report := f.inspect(join()); report.Obstacle != "" {
				t.Fatalf("%q: %s", join(), report.Obstacle)
			}
			at := rapid.IntRange(0, len(parts)-1).Draw(t, "place")
			pair := rapid.Permutation([]any{parts[at], rapid.SampledFrom(writing).Draw(t, "writer")}).Draw(t, "order")
			parts[at] = fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), pair...)
			if f.inspect(join()).Obstacle == "" {
				t.Fatalf("%q passed as read-only", join())
			}
		}
	})
}

func TestAFileNameCannotSmuggleAnOption(t *testing.T) {
	f := newFixture(t)
	f.Run("touch src/--output=m")
	if f.obstacle("cd src && sort -- *.go") != "" || !strings.Contains(f.obstacle("cd src && sort *"), "--output=m") {
		t.Error(f.obstacle("cd src && sort *"))
	}
}

func TestGitIsReadOnlyWhileItStartsAndRevealsNothing(t *testing.T) {
	for setup, want := range map[string]string{
		"git config diff.external ./x":     "diff.external",
		"git config diff.x.textconv ./x":   "diff.x.textconv",
		"git config filter.x.clean ./x":    "filter.x.clean",
		`git config core.worktree "$HOME"`: "elsewhere",
		"git add -f .env":                  "tracks `.env`",
		"git config core.fsmonitor ./x":    "",
		"git config alias.x '!touch ran'":  "",
		"printf '[filter \"x\"]\\nclean=./x' > more; git config include.path ../more":                             "filter.x.clean",
		"git init -q sub; git -C sub commit -qm x --allow-empty; git add sub; git -C sub config filter.y.clean x": "filter.y.clean",
	} {
		f := newFixture(t)
		f.Run(setup)
		if got := f.obstacle("git diff"); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: %q", setup, got)
		}
	}
}

func TestTheReportNamesTheOtherPartsAndHiddenFiles(t *testing.T) {
	f := newFixture(t)
	report := f.inspect(`cd src && make smoke "A=b c" 2>&1 | tail -n 3; cat ../.env`)
	if got := fmt.Sprintf("%q %v %v", report.Others, report.Hidden, report.Opaque); got != `[["make" "smoke" "A=b c"] ["cat" "../.env"]] [../.env] false` {
		t.Error(got)
	}
}

func TestEnvironmentKeepsNothingThatSteers(t *testing.T) {
	root := t.TempDir()
	env := Environment([]string{"PATH=.:" + filepath.Join(root, "bin") + "::/opt/bin:/me/.asdf/shims", "BASH_ENV=x", "RIPGREP_CONFIG_PATH=x", "LANG=C"}, root)
	if joined := strings.Join(env, " "); !strings.HasSuffix(joined, " PATH=/opt/bin:/usr/bin:/bin LANG=C") {
		t.Error(joined)
	}
}
