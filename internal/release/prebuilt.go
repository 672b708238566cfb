package main

import (
	_ "embed" // for the licences
	"fmt"
	"path"
	"slices"
	"strings"
)

// pdfiumLicences holds the texts that pypdfium2 5.15.2 ships for its build of PDFium, less those for V8, Android and GCC,
// and Emscripten's from Debian's package. go-pdfium's module holds none of them.
//
//go:embed licences/pdfium.txt
var pdfiumLicences string

// prebuilt gives the licences of each compiled program that a dependency embeds. A module's own licence does not cover those.
var prebuilt = map[string]string{
	"pdfium.wasm": pdfiumLicences,
	// Wails uses it only under the tag wv2runtime.embed, so the linker drops it.
	"MicrosoftEdgeWebview2Setup.exe": "",
}

var programExtensions = []string{".wasm", ".exe", ".dll", ".so", ".dylib"}

// addPrebuilt takes the programs among the files that a package of module embeds.
func (n notices) addPrebuilt(module string, embedded []string) error {
	for _, file := range embedded {
		name := path.Base(file)
		text, known := prebuilt[name]
		if !known && slices.Contains(programExtensions, path.Ext(name)) {
			return fmt.Errorf("%s embeds the program %s; add its licences to internal/release/prebuilt.go", module, file)
		}
		if text != "" {
			n[name+", in "+module] = []string{strings.TrimSpace(text)}
		}
	}
	return nil
}
