package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

// project has the given files; a name that starts with ~/ is in the home folder.
func project(t testing.TB, files map[string]string) (*workspacetest.Folder, *Library) {
	f := workspacetest.New(t)
	for name, text := range files {
		testkit.WriteFile(t, f.Abs(strings.Replace(name, "~", os.Getenv("HOME"), 1)), text)
	}
	return f, Open(f.Workspace, os.Getenv("HOME"))
}

func rule(t *testing.T, text string) Guide {
	_, library := project(t, map[string]string{".cursor/rules/r.mdc": text})
	return library.Rules()[0]
}

func problems(guides []Guide) (all string) {
	for _, guide := range guides {
		all += strings.Join(append(guide.Problems(), ""), "\n")
	}
	return all
}

var expect = testkit.Contains

func TestFrontMatterDecidesTheKind(t *testing.T) {
	for header, want := range map[string]event.GuideKind{
		"alwaysApply: true\nglobs: *.go":              event.AlwaysRule,
		`alwaysApply: "true"  # for now`:              event.AlwaysRule,
		"  always_apply: True, #new":                  event.AlwaysRule,
		"description: Go\nglobs: *.go":                event.GlobRule,
		"description: A: b\nglobs: []":                event.DescribedRule,
		"description:\nglobs: \"\"\nalwaysApply: no":  event.ManualRule,
		"description: # none\nglobs: null":            event.ManualRule,
		"metadata:\n  alwaysApply: true\n# a comment": event.ManualRule,
	} {
		if got := rule(t, "---\n"+header+"\n---\nBody\n"); got.Kind != want || got.Body != "Body" || got.Faults != nil {
			t.Errorf("%q gave %+v", header, got)
		}
	}
}

func TestGlobsAsPeopleWriteThem(t *testing.T) {
	for _, globs := range []string{
		"**/*.js, **/*.ts", `"*.py,*.ts"`, "\n  - 'src/**/*.ts' # ours\n  - x", "\n- *.ts", "src/*.{js,ts}", "src/*.{js, ts}", `["/src/**"]`, "*.ts  # front end", "*.ts #web",
		"[\n  \"*.js\",\n  \"*.ts\",\n]", "./src/", "src", "*.ts,", "*.ts, !*.test.ts", ">\n  *.js,\n  *.ts", `src\*.ts`, "*.js *.ts",
	} {
		if got := rule(t, "---\nglobs: "+globs+"\n---\nBody"); !got.Matches("src/a.ts") || got.Matches("lib/a.go") || got.Faults != nil {
			t.Errorf("%q gave %q, %v", globs, got.Globs, got.Faults)
		}
	}
	for globs, path := range map[string]string{"/*.ts": "src/a.ts", "src/*.ts": "src/b/a.ts", "src/*": "lib/src/a.ts", "*.ts, !*.test.ts": "a.test.ts"} {
		if rule(t, "---\nglobs: "+globs+"\n---\n").Matches(path) {
			t.Errorf("%q took in %s", globs, path)
		}
	}
	for _, path := range []string{"app/[id]/page.tsx", "my docs/a.md"} {
		if !rule(t, "---\nglobs: app/[id]/**, my docs/*.md\n---\n").Matches(path) {
			t.Errorf("%s was left out", path)
		}
	}
}

func TestDescriptions(t *testing.T) {
	for written, want := range map[string]string{
		"Migrations: how # why": "Migrations: how", "C# and bug #12": "C# and bug #12", `"a # \"b\"" # c`: `a # "b"`,
		"'it''s'": "it's", ">-\n  two\n  lines: here": "two lines: here", "wrapped\n  over": "wrapped over",
	} {
		if got := rule(t, "---\ndescription: "+written+"\n---\n").Description; got != want {
			t.Errorf("%q gave %q", written, got)
		}
	}
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const text = "---\nname: café\ndescription: Crème brûlée à la française\nglobs: *.ts\npaths: *.ts\nreadonly: true\n---\nDéjà vu\n\nTrès bien\n"
	read := func(saved string) (guides []any) {
		_, l := project(t, map[string]string{".cursor/rules/a.mdc": saved, ".codex/skills/a/SKILL.md": saved, ".cursor/commands/a.md": saved, ".claude/agents/a.md": saved})
		for _, guide := range slices.Concat(l.Rules(), l.Skills(), l.Commands(), l.Subagents()) {
			guides = append(guides, guide.Guide, guide.Body, guide.agent)
		}
		return guides
	}
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	western, _ := charmap.Windows1252.NewEncoder().String(text)
	want := read(text)
	for _, saved := range []string{
		"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), little, big, western,
		"\n" + text + "\n\n", strings.TrimSpace(text), strings.ReplaceAll(text, "---\n", "--- \n"), strings.ReplaceAll(text, ": ", ":\t"),
		strings.Replace(text, " ", "\u00a0", 9),
	} {
		if got := read(saved); len(got) != 12 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v", saved, got)
		}
	}
}

func TestABrokenFileIsNamedAndStopsNoOther(t *testing.T) {
	f, library := project(t, map[string]string{
		".cursor/rules/a.mdc": "\n---\nalwaysApply: true\nBody",
		".cursor/rules/b.mdc": "---\nalwaysApply: perhaps\nglobs: [a, *.go\nstray words\n---\nBody",
		".cursor/rules/c.mdc": "\x00\x01\x02\x00\x00\x00\xff",
		".cursor/rules/d.mdc": "---\nalwaysApply: true\n---\n" + strings.Repeat("123456789\n", 10_001),
		".cursor/agents/e.md": "---\nreadonly: maybe\n---\nBody",
	})
	f.Run("mkfifo .cursor/rules/f.mdc; ln -s nowhere .cursor/rules/g.mdc; ln -s . .cursor/rules/loop")
	all := append(library.Rules(), library.Subagents()...)
	expect(t, problems(all), "a.mdc, line 2 (not used)", "b.mdc, line 2: alwaysApply", "b.mdc, line 3: [a is", "b.mdc, line 4: this line",
		"c.mdc (not used): the file is binary", "d.mdc, line 10004: the text is cut", "e.md, line 2 (not used)", "f.mdc (not used)", "g.mdc (not used)")
	if len(all) != 7 || all[0].Body != "" || !all[1].Matches("x.go") || !strings.HasSuffix(all[3].Body, "the rest.]") {
		t.Errorf("%d guides; %+v", len(all), all[:2])
	}
}

func TestTheProjectsNameWins(t *testing.T) {
	_, library := project(t, map[string]string{
		".agents/skills/deep/ship/SKILL.md": "---\ndescription: Ours\n---\n",
		"~/.claude/skills/x/SKILL.md":       "---\nname: ship\ndescription: Mine\n---\n",
		".cursor/commands/fix it.md":        "---\n# Fix it\nNow.",
		".cursor/agents/a.md":               "---\nname: audit\nmodel: inherit\nreadonly: true\n---\nLook.",
		"~/.claude/agents/audit.md":         "Mine.",
	})
	if skill, _ := Named(library.Skills(), "Ship"); skill.Description != "Ours" {
		t.Errorf("%+v", skill)
	}
	expect(t, problems(library.Skills()), "x/SKILL.md: .agents/skills/deep/ship/SKILL.md has the same name")
	if command, _ := Named(library.Commands(), "fix-it"); command.Body != "---\n# Fix it\nNow." || command.Description != "Fix it" {
		t.Errorf("%+v", command)
	}
	want := []Agent{{Name: "audit", Prompt: "Look.", Path: ".cursor/agents/a.md", ReadOnly: true}}
	if got := library.Agents(); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}

func TestOnlyTheUsersRulesLeadOutside(t *testing.T) {
	f, library := project(t, map[string]string{
		"AGENTS.md": "See @docs/a.md, and @types/node.\n@.env @~/notes.md\n@link.md\n```\n@b.md\n```", "docs/a.md": "", "b.md": "", ".env": "",
		"~/.cursorrules": "@~/notes.md @link.md @~/.env", "~/notes.md": "", "~/.env": "",
	})
	f.Run("ln -s ~/notes.md link.md; ln -s ~/notes.md CLAUDE.md; ln -s .env .cursorrules")
	all := library.Rules()
	var included []string
	for n := range all {
		for _, file := range library.Includes(&all[n]) {
			included = append(included, all[n].Name+" "+filepath.Base(file))
		}
	}
	if !slices.Equal(included, []string{"AGENTS.md a.md", ".cursorrules notes.md"}) {
		t.Error(included)
	}
	expect(t, problems(all), ".cursorrules (not used): it is hidden", "CLAUDE.md (not used): it leads outside",
		"line 2: @.env is left out: it is hidden", "line 2: @~/notes.md is left out: it leads", "line 3: @link.md is left out", "line 1: @link.md is left out")
}

func TestTheUsersSkillsAreReadableButForTheirSecrets(t *testing.T) {
	f, library := project(t, map[string]string{
		"~/.claude/skills/a/SKILL.md": "", "~/.claude/skills/a/.env": "", "~/dotfiles/b/SKILL.md": "", "~/dotfiles/other": "",
	})
	f.Run("ln -s ~/dotfiles/b ~/.claude/skills/b")
	for name, want := range map[string]bool{
		".claude/skills/a/SKILL.md": true, "dotfiles/b/run.sh": true, ".codex/skills/later/SKILL.md": true,
		".claude/skills/a/.env": false, "dotfiles/other": false,
	} {
		if workspace.WithinAny(library.Readable(), filepath.Join(library.home, name)) != want {
			t.Errorf("%s: readable should be %v", name, want)
		}
	}
}

func TestReferences(t *testing.T) {
	got := fmt.Sprint(References("/fix (@a.go), a@b.c and/or @\"x y\":3 / @\n~~~\n@no\n~~~\n```@x``` @z?"))
	if want := "[{47 [fix] 1} {64 [a.go), a.go) a.go] 1} {64 [x y:3] 1} {64 [z? z] 5}]"; got != want {
		t.Error(got)
	}
}

func BenchmarkReadingAHundredGuides(b *testing.B) {
	files, body := map[string]string{}, strings.Repeat("A line of guidance, of the usual length.\n", 50)
	for n := range 50 {
		files[fmt.Sprintf(".cursor/rules/%d.mdc", n)] = "---\nglobs: *.ts\n---\n" + body
		files[fmt.Sprintf(".agents/skills/%d/SKILL.md", n)] = "---\ndescription: A skill\n---\n" + body
	}
	f, _ := project(b, files)
	for b.Loop() {
		if library := Open(f.Workspace, os.Getenv("HOME")); len(library.Rules())+len(library.Skills()) != 100 {
			b.Fatal("guides are missing")
		}
	}
}
