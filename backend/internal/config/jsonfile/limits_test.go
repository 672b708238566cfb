package jsonfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFilePastALimitIsRefusedBeforeItIsParsed(t *testing.T) {
	path, deep := filepath.Join(t.TempDir(), "mcp.json"), strings.Repeat("[", 100_000)
	for text, want := range map[string]string{
		"{\n\"a\": " + deep:                                  "line 2: lists and objects are nested more than 64 deep",
		"{ // \"\n/* \" */ \"a\": " + deep:                   "nested more than",
		`{"a": [` + strings.Repeat("1,", maxValues) + `]}`:   "more than 100000 values",
		`{"a": "\"` + deep + `"} /*` + deep + "*/ //" + deep: "",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := File(path).Read(&struct{}{}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}
