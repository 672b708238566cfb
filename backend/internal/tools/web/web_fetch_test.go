package web

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/web/webtest"
)

const onePagePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Courier>>>>>>>> endobj
4 0 obj <</Length 37>>stream
BT /F 12 Tf 9 9 Td (High water) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`

const onePixelGIF = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func TestWhatAFetchTellsTheModel(t *testing.T) {
	pages := map[string]string{"/paper": onePagePDF, "/dot": onePixelGIF, "/app": `<html><div id="root"></div><script>start()</script>`}
	network := webtest.Start(t, map[string]string{"docs.test": "203.0.113.1"}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			http.Error(w, "Moved to the attic", http.StatusNotFound)
		}
		fmt.Fprint(w, pages[r.URL.Path])
	}))
	ctx := tool.WithPermit(t.Context(), func(context.Context, tool.Effects) error { return nil })
	for path, want := range map[string]string{
		"/paper": "--- Page 1 ---\nHigh water\n</web_content>", "/dot": "1x1. 1 ", "/app": "browser-use", "/gone": "404 Not Found. Check the URL",
	} {
		call, err := Fetch(network.Network, t.TempDir(), "").Prepare(`{"url": "http://docs.test` + path + `"}`)
		if err != nil {
			t.Fatal(err)
		}
		result, err := call.Run(ctx, nil)
		if got := fmt.Sprintln(result.Text, len(result.Images), err); !strings.Contains(got, want) {
			t.Errorf("%s gave %s", path, got)
		}
	}
}

func TestOnlyTheLatestLongPagesAreKeptAndNoneLosesText(t *testing.T) {
	dir := t.TempDir()
	for n := range maxPagesKept + 2 {
		text := fmt.Sprint(n, strings.Repeat("é", pageSize))
		first := firstPage(text, dir, pageSize)
		stored, err := os.ReadFile(first[strings.Index(first, dir):])
		if err != nil || len(first) > pageSize+1000 || !strings.Contains(strings.ReplaceAll(string(stored), "\n", ""), text) {
			t.Fatalf("%d bytes were shown and %d stored: %v", len(first), len(stored), err)
		}
	}
	if kept, _ := os.ReadDir(dir); len(kept) != maxPagesKept {
		t.Errorf("%d pages were kept", len(kept))
	}
}
