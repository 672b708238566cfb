package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/workspace/filelist"
	"bottega/backend/internal/workspace/workspacetest"
)

func project(t *testing.T) *workspacetest.Folder {
	folder := workspacetest.New(t)
	folder.Run(`git init -q; mkdir -p src/deep out; echo out/ > .gitignore
		printf 'above\nNeedle one\nbelow\n' > a.go
		printf 'needle two\nneedle three\n1\n2\n3\nneedle four\n' > src/b.go
		echo 'needle five' > src/deep/c.py; echo 'needle six' > out/d.go; printf 'needle\0' > blob.bin
		echo 'needle outside' > "$HOME/secret.txt"; ln -s "$HOME/secret.txt" link.txt; ln -s "$HOME" door; mkfifo pipe
		touch -t 200101010000 a.go`)
	return folder
}

// answer is what the model would read.
func answer(t *testing.T, used tool.Tool, arguments string) string {
	t.Helper()
	call, err := used.Prepare(arguments)
	var result tool.Result
	if err == nil {
		result, err = call.Run(t.Context(), nil)
	}
	if err != nil {
		return "Error: " + err.Error()
	}
	if len(result.Text) > tool.MaxResult || result.View.Detail == "" {
		t.Errorf("%s: %d bytes, view %+v", arguments, len(result.Text), result.View)
	}
	return strings.TrimSpace(result.Text)
}

func TestGlob(t *testing.T) {
	folder := project(t)
	folder.Run(`mkdir app; touch 'app/[id].tsx'`)
	for arguments, want := range map[string]string{
		`"*.go"`:                           "src/b.go\na.go",
		`"/*.go"`:                          "a.go",
		`"./*.go"`:                         "a.go",
		`"` + folder.Root() + `/src/*.go"`: "src/b.go",
		`"deep/*.{py,rb}"`:                 "src/deep/c.py",
		`"deep/[a-c].py"`:                  "src/deep/c.py",
		`"**/[id].tsx"`:                    "app/[id].tsx",
		`"../*"`:                           "No files match. Folders, and files that git ignores, are not listed. A pattern matches only below target_directory. To look elsewhere, give that folder there.",
		`"deep/"`:                          "src/deep/c.py",
		`"*.txt"`:                          "link.txt",
		`"/*","target_directory":"src"`:    "src/b.go",
		`"*","target_directory":"out"`:     "out/d.go",
		`"HEAD*"`:                          "No files match. Folders, and files that git ignores, are not listed.",
	} {
		if got := answer(t, Glob(folder.Workspace, filelist.New(folder.Workspace, nil)), `{"glob_pattern":`+arguments+`}`); got != want {
			t.Errorf("%s: got %q", arguments, got)
		}
	}
}

func TestGrep(t *testing.T) {
	folder := project(t)
	for arguments, want := range map[string]string{
		`"needle","output_mode":"count"`:                        "src/b.go:3\nsrc/deep/c.py:1",
		`"needle","output_mode":"files_with_matches","-i":true`: "a.go\nsrc/b.go\nsrc/deep/c.py",
		`"needle","output_mode":"count","head_limit":1`:         "src/b.go:3\n[Shown: 1-1 of 2 files; 1 more. Continue with offset 1.]",
		`"Needle","-C":1,"-A":0`:                                "a.go-1-above\na.go:2:Needle one",
		`"two|three|four","-C":1`:                               "src/b.go:1:needle two\nsrc/b.go:2:needle three\nsrc/b.go-3-1\n--\nsrc/b.go-5-3\nsrc/b.go:6:needle four",
		`"needle","offset":1,"head_limit":1`:                    "src/b.go:2:needle three\n[Shown: 2-2 of 4 matches; 2 more. Continue with offset 2.]",
		`"needle","offset":9`:                                   "[Nothing at this offset: the search has 4 matches.]",
		`"needle","type":"python"`:                              "src/deep/c.py:1:needle five",
		`"five|two","glob":"!deep"`:                             "src/b.go:1:needle two",
		`"five","path":"src/deep","glob":"!deep"`:               "src/deep/c.py:1:needle five",
		`"needle","glob":"!*.go"`:                               "src/deep/c.py:1:needle five",
		`"needle","path":"src","glob":"src/deep/*"`:             "src/deep/c.py:1:needle five",
		`"needle","path":"out/d.go"`:                            "out/d.go:1:needle six",
		`"two.needle","multiline":true`:                         "src/b.go:1:needle two\nsrc/b.go:2:needle three",
		`"needle","glob":"*.go,*.py"`:                           "No matches.\n[No file matches the glob or the type, so none was searched. Several endings are written as *.{ts,tsx}.]",
		`"outside"`:                                             "No matches.",
	} {
		if got := answer(t, Grep(folder.Workspace), `{"pattern":`+arguments+`}`); got != want {
			t.Errorf("%s: got %q", arguments, got)
		}
	}
}

func TestTypesAreRipgreps(t *testing.T) {
	folder := workspacetest.New(t)
	folder.Run(`for name in a.c a.H a.cc Makefile a.mk a.tsx a.ts Dockerfile.dev LICENSE-MIT a.rs a.yml a.vue; do echo x > $name; done`)
	for ours, theirs := range map[string]string{"c": "c", "C++": "cpp", "make": "make", "ts": "ts", "docker": "docker", "license": "license", "rs": "rust", ".yml": "yaml", "js": "js", "all": "all"} {
		got := answer(t, Grep(folder.Workspace), `{"pattern":"x","output_mode":"files_with_matches","type":"`+ours+`"}`)
		if want := folder.Run("rg --no-config --files --sort=path --type=" + theirs); got != want {
			t.Errorf("%s: got %q, want %q", ours, got, want)
		}
	}
}

func TestBadCallsSayWhatToDo(t *testing.T) {
	folder := project(t)
	for arguments, want := range map[string]string{
		`{"pattern":"(open"}`:                            "Put a backslash",
		`{"pattern":"a(?=b)"}`:                           "Look-around",
		`{"pattern":"a\\nb"}`:                            "Set multiline",
		`{"pattern":"a","type":"klingon"}`:               "one of: ada, agda,",
		`{"pattern":"a","output_mode":"lines"}`:          "files_with_matches",
		`{"pattern":"a","-C":-1}`:                        "negative",
		`{"pattern":"a","path":"b.go"}`:                  "Did you mean src/b.go?",
		`{"pattern":"a","path":"pipe"}`:                  "neither a regular file",
		`{"pattern":"a","path":"blob.bin"}`:              "binary",
		`{"glob_pattern":"*.{go"}`:                       "not a valid glob",
		`{"glob_pattern":"*","target_directory":"a.go"}`: "not a folder",
	} {
		used := Grep(folder.Workspace)
		if strings.Contains(arguments, "glob_pattern") {
			used = Glob(folder.Workspace, filelist.New(folder.Workspace, nil))
		}
		if got := answer(t, used, arguments); !strings.HasPrefix(got, "Error:") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q", arguments, got)
		}
	}
}

func TestALinkedFolderIsDeclaredByItsTarget(t *testing.T) {
	folder := project(t)
	call, err := Grep(folder.Workspace).Prepare(`{"pattern":"a","path":"door"}`)
	if home := folder.Run(`cd "$HOME"; pwd -P`); err != nil || !slices.Equal(call.Effects.Reads, []string{home}) {
		t.Errorf("got %+v, %v", call.Effects, err)
	}
}

func TestPagesHoldEveryMatchOnce(t *testing.T) {
	folder := workspacetest.New(t)
	folder.Run(`pad=$(printf '%2000s'); for f in 1 2 3; do for i in $(seq 100); do echo "$pad hit-$f-$i $pad"; done > $f.txt; done`)
	var hits []string
	for offset := "0"; offset != ""; {
		text := answer(t, Grep(folder.Workspace), fmt.Sprintf(`{"pattern":"hit","offset":%s}`, offset))
		hits, offset = append(hits, regexp.MustCompile(`hit-\d-\d+`).FindAllString(text, -1)...), ""
		if _, next, more := strings.Cut(text, "with offset "); more {
			offset = strings.TrimSuffix(next, ".]")
		}
	}
	if count := len(hits); count != 300 || len(slices.Compact(slices.Sorted(slices.Values(hits)))) != count {
		t.Errorf("got %d matches", count)
	}
}

func TestGlobSaysHowManyAreLeft(t *testing.T) {
	folder := workspacetest.New(t)
	folder.Run(`touch $(seq 520)`)
	if got := answer(t, Glob(folder.Workspace, filelist.New(folder.Workspace, nil)), `{"glob_pattern":"*"}`); !strings.HasSuffix(got, "for the other 20.]") {
		t.Errorf("got %q", got)
	}
}

func TestAPageFitsASmallContextWindowAndStillShowsAMatch(t *testing.T) {
	const room = 4000
	folder := workspacetest.New(t)
	folder.Run(`for i in $(seq 60); do printf '%400s\n' $i; done > a.txt`)
	call, err := Grep(folder.Workspace).Prepare(`{"pattern":"5\\d","-B":50}`)
	if err != nil {
		t.Fatal(err)
	}
	if result, err := call.Run(tool.WithRunning(t.Context(), tool.Running{Room: room}), nil); err != nil || len(result.Text) > room || !strings.Contains(result.Text, "a.txt:50:") {
		t.Errorf("%q, %v", result.Text, err)
	}
}
