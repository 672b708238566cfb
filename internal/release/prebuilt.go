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

// prebuilt returns the licences of each compiled program that a dependency embeds. A module's own licence does not cover those.
var prebuilt = map[string]string{
	"pdfium.wasm": pdfiumLicences,
	"MicrosoftEdgeWebview2Setup.exe": "The Windows installer carries Microsoft's WebView2 Runtime bootstrapper, unchanged. It is Microsoft's, " +
		"under the terms at https://developer.microsoft.com/microsoft-edge/webview2.",
}

var programExtensions = []string{".wasm", ".exe", ".dll", ".so", ".dylib"}

// addPrebuilt takes the programs among the files that a package of module embeds.
func (n notices) addPrebuilt(module string, embedded []string) error {
	for _, file := range embedded {
		name := path.Base(file)
		if text, known := prebuilt[name]; known {
			n[name+", in "+module] = []string{strings.TrimSpace(text)}
		} else if slices.Contains(programExtensions, path.Ext(name)) {
			return fmt.Errorf("%s embeds the program %s; add its licences to internal/release/prebuilt.go", module, file)
		}
	}
	return nil
}
