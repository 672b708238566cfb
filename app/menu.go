package app

import (
	"runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
)

const onMac = runtime.GOOS == "darwin"

// menu names commands that the page defines in shell/commands. The page handles their keys too, in the order typed.
func (w *window) menu() *menu.Menu {
	bar := menu.NewMenu()
	add := func(to *menu.Menu, label, command string, accelerator *keys.Accelerator) {
		// On Windows both the menu and the page would receive the key, so the menu only shows it.
		if runtime.GOOS == "windows" && accelerator != nil {
			label, accelerator = label+"\t"+keys.Stringify(accelerator, "windows"), nil
		}
		to.AddText(label, accelerator, func(*menu.CallbackData) { w.command(command) })
	}
	if onMac {
		bar.Append(menu.AppMenu())
	}

	file := bar.AddSubmenu("File")
	add(file, "New Window", "new-window", shifted("n"))
	add(file, "Open Folder…", "open-folder", keys.CmdOrCtrl("o"))
	add(file, "Open Folder in This Window…", "open-folder-here", nil)
	add(file, "Go to File…", "go-to-file", keys.CmdOrCtrl("p"))
	file.AddSeparator()
	add(file, "Save", "save", keys.CmdOrCtrl("s"))
	add(file, "Save All", "save-all", withAlt("s"))
	file.AddSeparator()
	add(file, "Close Tab", "close-tab", keys.CmdOrCtrl("w"))
	add(file, "Reopen Closed Tab", "reopen-tab", shifted("t"))
	add(file, "Close Folder", "close-folder", nil)
	file.AddSeparator()
	add(file, "Settings…", "settings", keys.CmdOrCtrl(","))
	add(file, "Open Settings File", "open-settings-file", nil)
	if onMac {
		bar.Append(menu.EditMenu())
	} else {
		file.AddSeparator()
		add(file, "Quit", "quit", keys.CmdOrCtrl("q"))
	}

	view := bar.AddSubmenu("View")
	add(view, "Commands…", "commands", shifted("p"))
	view.AddSeparator()
	add(view, "Files", "show-files", shifted("e"))
	add(view, "Search", "search-text", nil) // in a focused terminal, its shortcut opens the terminal's find bar
	add(view, "Git", "show-git", keys.Combo("g", keys.ControlKey, keys.ShiftKey))
	add(view, "Review", "show-review", shifted("r"))
	add(view, "Problems", "show-problems", shifted("m"))
	add(view, "Inspector", "show-inspector", nil)
	view.AddSeparator()
	add(view, "Toggle Sidebar", "toggle-sidebar", keys.CmdOrCtrl("b"))
	add(view, "Toggle Terminal", "toggle-terminal", keys.Control("`"))
	add(view, "Toggle Chat", "toggle-chat", withAlt("b"))
	view.AddSeparator()
	add(view, "Zoom In", "zoom-in", keys.CmdOrCtrl("="))
	add(view, "Zoom Out", "zoom-out", keys.CmdOrCtrl("-"))
	add(view, "Actual Size", "zoom-reset", keys.CmdOrCtrl("0"))
	theme := view.AddSubmenu("Theme")
	add(theme, "System", "theme-system", nil)
	add(theme, "Dark", "theme-dark", nil)
	add(theme, "Light", "theme-light", nil)

	chat := bar.AddSubmenu("Chat")
	add(chat, "New Chat", "new-chat", keys.CmdOrCtrl("n"))
	add(chat, "History…", "history", nil)
	add(chat, "Summarise Now", "compact", nil)
	add(chat, "Stop", "stop", nil)

	git := bar.AddSubmenu("Git")
	add(git, "Commit", "git-commit", nil)
	add(git, "Switch Branch…", "git-branches", nil)
	add(git, "Stage All", "git-stage-all", nil)
	add(git, "Unstage All", "git-unstage-all", nil)
	git.AddSeparator()
	add(git, "Fetch", "git-fetch", nil)
	add(git, "Pull", "git-pull", nil)
	add(git, "Push", "git-push", nil)
	add(git, "Create Pull Request…", "git-pull-request", nil)

	add(bar.AddSubmenu("Terminal"), "New Terminal", "new-terminal", nil)
	if onMac {
		bar.Append(menu.WindowMenu())
	}
	return bar
}

func shifted(key string) *keys.Accelerator { return keys.Combo(key, keys.CmdOrCtrlKey, keys.ShiftKey) }

func withAlt(key string) *keys.Accelerator {
	return keys.Combo(key, keys.CmdOrCtrlKey, keys.OptionOrAltKey)
}
