package app

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryMenuItemNamesACommandOfThePage(t *testing.T) {
	read := func(pattern string) (text string) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			text += string(data)
		}
		return text
	}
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

func TestTheKeyThatQuitsWaitsBehindTypedText(t *testing.T) {
	for _, top := range new(window).menu().Items {
		if top.SubMenu == nil {
			continue
		}
		for _, item := range top.SubMenu.Items {
			if item.Label == "Quit" && item.Accelerator != nil {
				t.Error("the menu takes the key before the page does")
			}
		}
	}
}
