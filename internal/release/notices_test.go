package main

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

func TestTheNoticesReachInsideEmbeddedPrograms(t *testing.T) {
	t.Chdir("../..")
	found := notices{}
	testkit.Must(t, found.addGo(runtime.GOOS))
	textOf := func(part string) string {
		for name, texts := range found {
			if strings.HasPrefix(name, part) {
				return strings.Join(texts, "\n")
			}
		}
		t.Fatalf("%s is not among %q", part, slices.Sorted(maps.Keys(found)))
		return ""
	}
	testkit.Contains(t, textOf("pdfium.wasm, in github.com/klippa-app/go-pdfium v"),
		"Copyright 2014 The PDFium Authors", "The FreeType Project LICENSE", "Independent JPEG Group", "The Emscripten Authors")
	testkit.Contains(t, textOf("modernc.org/sqlite v"), "SQLite Is Public Domain")
	testkit.Contains(t, textOf("modernc.org/libc v"), "musl as a whole is licensed")
}

func TestAnUnknownEmbeddedProgramFailsTheBuild(t *testing.T) {
	err := notices{}.addPrebuilt("example.com/ocr v1.0.0", []string{"index.html", "lib/ocr.wasm"})
	testkit.FailsWith(t, err, "example.com/ocr", "lib/ocr.wasm")
}
