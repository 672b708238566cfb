// Package pdf takes the text out of a PDF. It runs PDFium as WebAssembly, with bounded memory
// and no access to files, and starts it only when asked.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"bottega/backend/fault"
)

// memoryPages is 1 GiB, in WebAssembly's pages.
const memoryPages = 1 << 14

// Document is an open PDF.
type Document struct {
	Pages int

	engine pdfium.Pdfium
	handle references.FPDF_DOCUMENT
}

// Use opens data and gives it to use. Compiled code is kept in cacheDir; with none, PDFium is
// interpreted, which starts sooner and runs slower. Use returns as soon as ctx ends.
func Use[T any](ctx context.Context, data []byte, cacheDir string, use func(*Document) (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() { // compiling takes seconds and cannot be interrupted
		done <- fault.Catch("the PDF reader", func() error {
			return run(ctx, data, cacheDir, func(document *Document) (err error) {
				result, err = use(document)
				return err
			})
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}

func run(ctx context.Context, data []byte, cacheDir string, use func(*Document) error) error {
	config := wazero.NewRuntimeConfigInterpreter()
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			defer cache.Close(ctx)
			config = wazero.NewRuntimeConfig().WithCompilationCache(cache)
		}
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)),
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: config.WithCloseOnContextDone(true).WithMemoryLimitPages(memoryPages).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
	if err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer engine.Close()
	document, err := open(engine, data)
	if err != nil {
		return err
	}
	return use(document)
}

func open(engine pdfium.Pdfium, data []byte) (*Document, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, errors.New("the PDF is encrypted and needs a password. Ask the user for an unlocked copy")
	}
	if err != nil {
		return nil, damaged(err)
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, damaged(err)
	}
	return &Document{Pages: count.PageCount, engine: engine, handle: opened.Document}, nil
}

func damaged(err error) error {
	return fmt.Errorf("the PDF is damaged (%w). Ask the user for another copy", err)
}

// Text returns the text of a page, counted from 1. A scanned page has none.
func (d *Document) Text(page int) (string, error) {
	got, err := d.engine.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: page - 1}}})
	if err != nil {
		return "", damaged(err)
	}
	// PDFium marks a hyphen that it took out at the end of a line with one of two codes.
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\x02", "", "\ufffe", "").Replace(got.Text)), nil
}
