package app

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"bottega/backend/engine"
	"bottega/backend/rpc"
	"bottega/backend/rpc/typescript"
	"bottega/internal/testkit"
)

var update = flag.Bool("update", false, "write the page's generated types")

func testWindow(t *testing.T) *window {
	t.Setenv("BOTTEGA_HOME", t.TempDir())
	home, err := engine.FindHome()
	testkit.Must(t, err)
	return newWindow(home)
}

func TestTheGeneratedTypesAreCurrent(t *testing.T) {
	w := testWindow(t)
	folder, err := w.home.Open(t.TempDir(), engine.Options{})
	testkit.Must(t, err)
	defer folder.Close()
	rpc.Methods(append(w.services(), w.folderServices(folder)...)...) // it panics if one hides another
	generated := typescript.Generate("..", map[string]map[string]rpc.Method{"HomeApi": rpc.Methods(w.services()...), "CheckoutApi": rpc.Methods(w.folderServices(folder)...)})
	const path = "../frontend/src/api/generated.ts"
	if *update {
		testkit.Must(t, os.WriteFile(path, []byte(generated), 0o644))
	}
	if committed, err := os.ReadFile(path); string(committed) != generated {
		t.Errorf("%s is out of date; run `make generate` (%v)", path, err)
	}
}

func TestMessagesAreReadInTheOrderOfTheirNumbers(t *testing.T) {
	w, answered := testWindow(t), make(chan string, 10)
	w.emit = func(name string, data ...any) { answered <- fmt.Sprintf("%s %s", name, data[0]) }
	bridge := &Bridge{window: w}
	bridge.Write(5, 1, `{"id":2,"method":"Second"}`)
	bridge.Write(5, 0, `{"id":1,"method":"First"}`)
	bridge.Write(6, 0, `{"id":1,"method":"Reloaded"}`)
	bridge.Write(5, 2, `{"id":3,"method":"Late"}`)
	bridge.Write(6, 1, `{"id":2,"method":"Last"}`)
	got := []string{<-answered, <-answered, <-answered, <-answered}
	slices.SortStableFunc(got, func(a, b string) int { return strings.Compare(a[:8], b[:8]) })
	for n, want := range [][]string{{"answer-5", "First"}, {"answer-5", "Second"}, {"answer-6", "Reloaded"}, {"answer-6", "Last"}} {
		testkit.Contains(t, got[n], want...)
	}
}

func TestOnlyWebLinksOpen(t *testing.T) {
	for _, address := range []string{"file:///etc/passwd", "javascript:alert(1)", "--flag"} {
		if err := (windowAPI{}).OpenLink(address); err == nil {
			t.Errorf("%s was opened", address)
		}
	}
}
