//go:build !linux

package app

import "net/http"

// guardPipes has nothing to do where Wails sends the page's files without pipes.
func guardPipes(assets http.Handler) http.Handler { return assets }
