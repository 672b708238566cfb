package app

import (
	"strings"

	"github.com/wailsapp/wails/v2/pkg/options"

	"bottega/backend/event"
)

// ground is the window's colour until the page has painted: --panel in tokens.css.
func ground(theme event.Theme, systemIsDark func() bool) *options.RGBA {
	if theme == event.DarkTheme || theme != event.LightTheme && systemIsDark() {
		return options.NewRGB(0x14, 0x13, 0x12)
	}
	return options.NewRGB(0xf4, 0xf1, 0xec)
}

// namesDarkTheme reads the name of a GTK theme as WebKit does for prefers-color-scheme.
func namesDarkTheme(name string) bool {
	return strings.HasSuffix(name, "-dark") || strings.HasSuffix(name, "-Dark") || strings.HasSuffix(name, ":dark")
}
