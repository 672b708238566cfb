package lsp

import "testing"

func TestOnlyAFailedCheckIsACargoError(t *testing.T) {
	for _, c := range []struct{ health, message, want string }{
		{"ok", "", ""},
		{"warning", "can't load standard library from sysroot", ""},
		{"warning", "cargo check failed to start: no metadata:\nerror: no matching package\nlocation searched", "no matching package"},
		{"error", "Failed to discover workspace.\nConsider adding it", "Failed to discover workspace."},
	} {
		if got := cargoError(c.health, c.message); got != c.want {
			t.Errorf("%q gave %q", c.message, got)
		}
	}
}
