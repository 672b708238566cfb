package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"bottega/backend/internal/textfile"
	"bottega/backend/internal/web/markdown"
)

const (
	// headSize is how far into a page its charset is looked for.
	headSize = 64 << 10
	// maxIndented is the most JSON that is laid out, since deep nesting multiplies its size.
	maxIndented = 2 << 20
	maxNesting  = 100
)

var declaredCharset = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:<meta[^>]*charset|<\?xml[^>]*encoding)\s*=\s*["']?\s*([\w.:-]+)`)
})

// MediaType is what the body is. Its first bytes decide where the server does not say, and for a PDF.
func (r Response) MediaType() string {
	stated, _, _ := mime.ParseMediaType(r.ContentType)
	sniffed, _, _ := mime.ParseMediaType(http.DetectContentType(r.Body))
	if stated == "" || strings.HasSuffix(stated, "/octet-stream") || sniffed == "application/pdf" {
		return sniffed
	}
	return stated
}

// Text returns a page as Markdown, JSON laid out in lines, and other text as it is.
func (r Response) Text() (title, text string, err error) {
	mediaType := r.MediaType()
	isPage := mediaType == "text/html" || mediaType == "application/xhtml+xml"
	decoded, err := r.decode(isPage || strings.HasSuffix(mediaType, "xml"))
	if err != nil || !isPage && bytes.IndexByte(decoded, 0) >= 0 {
		return "", "", fmt.Errorf("the response is %s (%d bytes), which is not text. Download it with a command if you need the file", cmp.Or(mediaType, "binary"), len(r.Body))
	}
	decoded = bytes.TrimPrefix(bytes.ToValidUTF8(decoded, []byte("\ufffd")), []byte("\ufeff"))
	if isPage {
		return markdown.FromHTML(decoded, r.URL)
	}
	var indented bytes.Buffer
	if strings.HasSuffix(mediaType, "json") && len(decoded) <= maxIndented && nesting(decoded) <= maxNesting && json.Indent(&indented, decoded, "", " ") == nil {
		decoded = indented.Bytes()
	}
	return "", strings.ReplaceAll(string(decoded), "\r\n", "\n"), nil
}

// decode uses a BOM, then the header, then the markup's declared charset, and otherwise guesses.
func (r Response) decode(markup bool) ([]byte, error) {
	if encoding, _, certain := charset.DetermineEncoding(r.Body, r.ContentType); certain {
		return encoding.NewDecoder().Bytes(r.Body)
	}
	// ISO-2022-JP is valid UTF-8 too, and is told by its escapes.
	if utf8.Valid(r.Body) && !bytes.Contains(r.Body, []byte("\x1b$")) {
		return r.Body, nil
	}
	if found := declaredCharset().FindSubmatch(r.Body[:min(len(r.Body), headSize)]); markup && found != nil {
		if encoding, _ := charset.Lookup(string(found[1])); encoding != nil {
			return encoding.NewDecoder().Bytes(r.Body)
		}
	}
	return textfile.Plain(r.Body)
}

// nesting counts brackets in strings too, which at worst leaves JSON as it came.
func nesting(data []byte) (deepest int) {
	depth := 0
	for _, b := range data {
		switch b {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(0, depth-1)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}
