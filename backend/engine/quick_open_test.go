package engine

import (
	"fmt"
	"testing"

	"bottega/backend/event"
)

func TestQuickOpenPutsRecentFilesFirst(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	for name, text := range map[string]string{".gitignore": "*.log", "cart.go": "", "my_cart.go": "", "run.log": ""} {
		r.write(name, text)
	}
	for query, want := range map[string]string{
		"": "[{my_cart.go [] true} {.gitignore [] false} {cart.go [] false}]", "cart": "[{my_cart.go [3 4 5 6] true} {cart.go [0 1 2 3] false}]", "./run.log": "[{run.log ",
	} {
		matches, err := r.MatchFiles(t.Context(), query, []string{"deleted.go", "my_cart.go"})
		r.must(err)
		r.expect(fmt.Sprint(matches), want)
	}
}
