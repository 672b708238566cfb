// Package buffer converts between a file's bytes and the editor's text.
// It reads files, detects their style, merges changes, and produces the bytes to save.
package buffer

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/textfile"
)

const (
	// MaxSize is the most bytes of a file that is edited, or shown as a picture.
	MaxSize = 10 << 20
	// shownText is how much of a larger file is shown, and shownBytes how much of a binary one.
	shownText  = 1 << 20
	shownBytes = 4 << 10
)

var endings = map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"}

// Version names a file's bytes.
func Version(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Read describes a file. If it still has the known version, its content is left out.
func Read(abs, known string) (editorapi.Document, error) {
	info, err := os.Stat(abs)
	if err != nil {
		return editorapi.Document{}, err
	}
	if !info.Mode().IsRegular() {
		return editorapi.Document{}, errors.New("it is not a regular file")
	}
	document := editorapi.Document{Size: info.Size(), ReadOnly: info.Mode().Perm()&0o222 == 0}
	limit := int64(MaxSize)
	if info.Size() > MaxSize {
		limit = shownText
	}
	data, err := readStart(abs, limit+1)
	if err != nil {
		return editorapi.Document{}, err
	}
	large := int64(len(data)) > limit
	if document.Version = Version(data); large {
		document.Version += fmt.Sprint("+", info.Size())
	}
	switch {
	case document.Version == known:
		document.Unchanged = true
	case large:
		showStart(&document, data[:shownText])
	default:
		showWhole(&document, abs, data)
	}
	return document, nil
}

func readStart(abs string, limit int64) ([]byte, error) {
	file, err := os.Open(abs)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func showWhole(document *editorapi.Document, abs string, data []byte) {
	if file, err := textfile.Decode(data); err == nil {
		describe(document, abs, file)
		document.Content = file.Text()
	} else if mediaType := http.DetectContentType(data); strings.HasPrefix(mediaType, "image/") {
		document.Kind, document.Content = reviewapi.ImageContent, "data:"+mediaType+";base64,"+base64.StdEncoding.EncodeToString(data)
	} else {
		showBytes(document, data)
	}
}

func showStart(document *editorapi.Document, start []byte) {
	text, err := textfile.Plain(start)
	if err != nil {
		showBytes(document, start)
		return
	}
	if end := bytes.LastIndexByte(text, '\n'); end > len(text)/2 {
		text = text[:end]
	}
	document.Kind, document.Content = reviewapi.LargeContent, string(text)
}

func showBytes(document *editorapi.Document, data []byte) {
	document.Kind, document.Content = reviewapi.BinaryContent, hex.Dump(data[:min(len(data), shownBytes)])
}

func describe(document *editorapi.Document, abs string, file *textfile.File) {
	style := styleOf(abs, file.Lines)
	document.Kind, document.Encoding, document.Style, document.Ending = reviewapi.TextContent, file.Encoding, &style, style.Ending
	for name, ending := range endings {
		if len(file.Lines) > 0 && file.Lines[0].Ending == ending {
			document.Ending = name
			document.Mixed = slices.ContainsFunc(file.Lines, func(line textfile.Line) bool { return line.Ending != ending && line.Ending != "" })
		}
	}
}
