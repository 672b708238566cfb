package web

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/web"
)

const (
	maxPagesKept = 50
	// maxLine keeps every line of a stored page short enough for Read to show it whole.
	maxLine = 3000
)

// firstPage returns a text whole, or its start and the name of a file in dir that holds it all.
func firstPage(text, dir string, size int) string {
	if len(text) <= size {
		return web.Quote(text)
	}
	text = wrap(text)
	head := web.Head(text, size)
	shown, total := strings.Count(head, "\n"), strings.Count(text, "\n")+1
	path, err := keep(web.Quote(text)+"\n", dir)
	if err != nil {
		return fmt.Sprintf("%s\nThese are the first %d of %d lines. The rest could not be saved: %v.", web.Quote(head), shown, total, err)
	}
	// The file's first line is the mark.
	return fmt.Sprintf("%s\nThese are the first %d of %d lines. To continue, Grep this file, or Read it with offset %d: %s", web.Quote(head), shown, total, shown+2, path)
}

// wrap breaks long lines, at a space where there is one.
func wrap(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		for len(line) > maxLine {
			piece := web.Head(line, maxLine)
			if space := strings.LastIndexByte(piece, ' '); space > maxLine/2 {
				piece = piece[:space+1]
			}
			out.WriteString(piece + "\n")
			line = line[len(piece):]
		}
		out.WriteString(line)
	}
	return out.String()
}

// keep names a file by its content, so that a later fetch of the same address does not change what a chat is reading.
func keep(text, dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	prune(dir)
	sum := sha256.Sum256([]byte(text))
	path := filepath.Join(dir, fmt.Sprintf("%x.md", sum[:6]))
	return path, os.WriteFile(path, []byte(text), 0o600)
}

// prune makes room for one more page. One that it cannot remove stays for the next try.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	var pages []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			pages = append(pages, info)
		}
	}
	slices.SortFunc(pages, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range pages[min(len(pages), maxPagesKept-1):] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
}
