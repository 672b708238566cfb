package index

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/embedtest"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/workspace"
	"bottega/internal/testkit"
)

type opener = func(context.Context, func(received, size int64)) (embed.Model, error)

var must = testkit.Must

func fromFolder(dir string) opener {
	return func(ctx context.Context, _ func(_, _ int64)) (embed.Model, error) {
		return embed.Library{}.Open(ctx, dir)
	}
}

func optionsFor(t testing.TB, root, data string, model opener) Options {
	ws, err := workspace.Open(root)
	must(t, err)
	return Options{Workspace: ws, Dir: data, OpenModel: model}
}

// openOn has no watcher, as on the command line.
func openOn(t testing.TB, root, data string, model opener) *Index {
	x := Open(optionsFor(t, root, data, model))
	t.Cleanup(x.Close)
	return x
}

func find(t testing.TB, x *Index, query string, within ...string) searchapi.Passages {
	t.Helper()
	found, err := x.Search(t.Context(), Request{Query: query, Within: within, Limit: 10})
	must(t, err)
	return found
}

var write = testkit.WriteFiles

func goSource(t testing.TB) string {
	return filepath.Join(strings.TrimSpace(string(embedtest.Run(t, nil, "go", "env", "GOROOT"))), "src")
}
