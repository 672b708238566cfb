package app

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"bottega/backend/event"
	"bottega/internal/testkit"
)

func TestTheWindowStartsInTheColourThatThePageWillHave(t *testing.T) {
	tokens, err := os.ReadFile("../frontend/src/ui/tokens.css")
	testkit.Must(t, err)
	panels := regexp.MustCompile(`--panel: (#\w+);`).FindAllStringSubmatch(string(tokens), -1)
	dark, light := panels[0][1], panels[1][1]
	for _, c := range []struct {
		theme        event.Theme
		system, want string
	}{
		{event.SystemTheme, "Adwaita", light},
		{event.SystemTheme, "Arc-Darker", light},
		{event.SystemTheme, "Adwaita:dark", dark},
		{event.SystemTheme, "Yaru-dark", dark},
		{event.SystemTheme, "Mint-Y-Dark", dark},
		{event.LightTheme, "Yaru-dark", light},
		{event.DarkTheme, "Adwaita", dark},
	} {
		colour := ground(c.theme, func() bool { return namesDarkTheme(c.system) })
		if got := fmt.Sprintf("#%02x%02x%02x", colour.R, colour.G, colour.B); got != c.want {
			t.Errorf("%s on %s starts in %s, not %s", c.theme, c.system, got, c.want)
		}
	}
}
