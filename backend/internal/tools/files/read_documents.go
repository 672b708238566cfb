package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/notebook"
	"bottega/backend/internal/tools/files/pdf"
)

const (
	maxCellOutput = 2000
	pdfTimeout    = 2 * time.Minute
)

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

func (r reading) showNotebook(ctx context.Context, data []byte) (shown, error) {
	book, broken := notebook.Parse(data)
	if broken != nil {
		got, err := r.showText(ctx, data)
		got.text = fmt.Sprintf("[Shown as text, and not as a notebook, because %v.]\n%s", broken, got.text)
		return got, err
	}
	if len(book.Cells) == 0 {
		return shown{text: "[The notebook has no cells.]", detail: "empty"}, nil
	}
	var text bytes.Buffer
	for i, cell := range book.Cells {
		fmt.Fprintf(&text, "--- Cell %d (%s) ---\n%s\n", i, cell.Type, cell.Source)
		if output := book.Output(i); output != "" {
			fmt.Fprintf(&text, "--- Output of cell %d ---\n%s\n", i, clip.Lines(output, maxCellOutput))
		}
	}
	got, err := r.span.pageOf(ctx, text.Bytes(), false)
	return shown{text: got.text, detail: "notebook"}, err
}

func (r reading) showPDF(ctx context.Context, data []byte) (shown, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pdfTimeout, errors.New("reading the PDF took too long. Ask for fewer pages"))
	defer cancel()
	return pdf.Use(ctx, data, r.cacheDir, func(document *pdf.Document) (shown, error) { return r.span.pages(document, tool.PageSize(ctx)) })
}

func (s span) pages(document *pdf.Document, size int) (shown, error) {
	first := s.first(document.Pages)
	if first > document.Pages {
		return shown{}, pastTheEnd("page", document.Pages)
	}
	var out strings.Builder
	last := first - 1
	for ; last < document.Pages && !s.full(last-first+1); last++ {
		text, err := document.Text(last + 1)
		if err != nil {
			text = fmt.Sprintf("[This page cannot be read: %v.]", err)
		} else if text == "" {
			text = "[No text: the page is blank, or a scanned image that needs OCR.]"
		}
		page := fmt.Sprintf("--- Page %d ---\n%s\n", last+1, clip.Lines(text, min(maxLoneLine, size)))
		if out.Len() > 0 && out.Len()+len(page) > size {
			break
		}
		out.WriteString(page)
	}
	detail := extent("page", first, last, document.Pages)
	if last < document.Pages {
		out.WriteString(continuation(detail, last))
	}
	return shown{text: out.String(), detail: detail}, nil
}
