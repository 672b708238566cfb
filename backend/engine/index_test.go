package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestSemanticSearchSeesTheEditBeforeIt(t *testing.T) {
	ask := func(args modeltest.Args) modeltest.Reply {
		args["query"] = "render invoice totals"
		return modeltest.Use("SemanticSearch", args)
	}
	r := newRig(t, event.ApproveAuto, modeltest.Say("Hello."))
	r.turn("Hello.")
	if _, err := os.Stat(filepath.Join(r.core.Shared.DataDir, "index")); err == nil || r.IndexStatus().State != event.IndexWaiting {
		t.Error("the index was begun before anything wanted it")
	}
	r.write("other.go", "package other\n")
	for _, step := range []struct {
		reply modeltest.Reply
		want  string
	}{
		{ask(modeltest.Args{}), "keywords only, since no embedding model is set.]\nNothing was found"},
		{modeltest.Patch("*** Add File: bill/invoice.go", "+package bill", "+", "+func renderInvoiceTotals() {}").And(ask(modeltest.Args{"target_directories": []string{"bill/"}})),
			"bill/invoice.go:1-3\n     1|package bill\n     2|\n     3|func renderInvoiceTotals() {}"},
		{ask(modeltest.Args{"target_directories": []string{"bil"}}), "Error: bil"},
		{ask(modeltest.Args{"target_directories": []string{".."}}), "outside the workspace"},
		{ask(modeltest.Args{"num_results": -1}), "from 1 to 100"},
	} {
		r.model.Add(step.reply, modeltest.Say("Done."))
		r.turn("Look.")
		results := r.model.Last().Results()
		r.expect(results[len(results)-1], step.want)
	}
}

func TestTheIndexFollowsItsSettings(t *testing.T) {
	r := newSerialRig(t, event.ApproveAuto)
	r.setenv("BOTTEGA_EMBEDDING_MODEL", "")
	r.write("a.go", "var walrus = 1\n")
	r.must(r.home.SetEmbedding(event.Embedding{Model: filepath.Join(r.dir, "no-model")}))
	r.StartIndex()
	r.waitFor(func(e event.Event) bool { return e.Type == event.IndexChanged })
	found, err := r.SearchByMeaning(t.Context(), "walrus", 1, 0)
	r.must(err)
	r.expect(found.Passages[0].Path+found.Note+r.IndexStatus().Problem, "a.go", "keywords only", "neither a folder nor a name")

	r.must(r.home.SetEmbedding(event.Embedding{Off: true}))
	if _, err := r.SearchByMeaning(t.Context(), "walrus", 1, 0); err == nil || r.IndexStatus().State != event.IndexOff {
		t.Error("the index is still on")
	}
	if err := r.home.SetEmbedding(event.Embedding{BaseURL: r.model.URL}); err == nil || !strings.Contains(err.Error(), "needs the name of a model") {
		t.Errorf("an endpoint with no model gave %v", err)
	}
	r.must(r.home.SetEmbedding(event.Embedding{Model: event.NoEmbeddingModel}))
	t.Setenv("HOME", r.dir)
	r.expect(r.StartIndex().Problem, "a home folder")
}
