package app

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func read(pattern string) (text string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		text += string(data)
	}
	return text
}

func TestEveryMenuItemNamesACommandOfThePage(t *testing.T) {
	commands := read("../frontend/src/shell/commands/*.ts")
	items := regexp.MustCompile(`add\(.*, "([a-z-]+)", `).FindAllStringSubmatch(read("menu.go"), -1)
	if len(items) == 0 {
		t.Fatal("found no menu items")
	}
	for _, item := range items {
		if !strings.Contains(commands, `id: "`+item[1]+`"`) {
			t.Errorf("the page has no command %q", item[1])
		}
	}
}

// The menu only shows its keys, so one that the page lacks would do nothing.
func TestThePageHandlesEveryKeyThatTheMenuShows(t *testing.T) {
	commands := strings.ToLower(read("../frontend/src/shell/commands/*.ts"))
	modifiers := map[string]string{"keys.CmdOrCtrl": "mod+", "keys.Control": "ctrl+", "keys.Combo": "ctrl+shift+", "shifted": "mod+shift+", "withAlt": "mod+alt+"}
	items := regexp.MustCompile(`add\(.*, "([a-z-]+)", ([\w.]+)\("(.)"`).FindAllStringSubmatch(read("menu.go"), -1)
	if len(items) == 0 {
		t.Fatal("found no keys")
	}
	for _, item := range items {
		key := modifiers[item[2]] + item[3]
		if !regexp.MustCompile(`id: "` + item[1] + `",[^}]*shortcut: "` + regexp.QuoteMeta(key) + `"`).MatchString(commands) {
			t.Errorf("the page does not run %s on %s", item[1], key)
		}
	}
}
