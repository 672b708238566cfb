package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestTheBuiltInCommandsYieldToTheProjects(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("Done."), modeltest.Say("Done."))
	offered := func() (all string) {
		found, err := r.Suggest(t.Context(), "/")
		r.must(err)
		for _, mention := range found {
			all += fmt.Sprint(mention.Text, " ", mention.Kind, "; ")
		}
		return fmt.Sprint(len(found), ": ", all)
	}
	r.expect(offered(), "4: ", "/init command", "/compact action", "/review action", "/help action")
	r.turn("/init")
	r.expect(r.model.Last().From("user"), "Write an AGENTS.md")

	r.must(os.MkdirAll(filepath.Join(r.dir, ".cursor", "commands"), 0o755))
	r.write(".cursor/commands/init.md", "OUR-INIT")
	r.write(".cursor/commands/help.md", "OUR-HELP")
	r.expect(offered(), "4: ", "/help command")
	r.turn("/init")
	r.expect(r.model.Last().From("user"), "OUR-INIT")
}

func TestAnEditsCardHoldsItsOwnDiff(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Patch("*** Add File: a.txt", "+one", "+two"), modeltest.Patch("*** Update File: a.txt", "@@", " one", "-two", "+three"), modeltest.Say("Done."))
	r.turn("Edit.")
	var patches []string
	for _, item := range r.items() {
		if item.Tool != nil {
			patches = append(patches, item.Tool.View.Files[0].Patch)
		}
	}
	r.expect(patches[0], "+one\n+two\n")
	r.expect(patches[1], " one\n-two\n+three\n")
}
