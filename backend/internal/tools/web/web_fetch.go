// Package web has the tools that reach the web: WebFetch, WebSearch and GenerateImage.
package web

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/tools/files/pdf"
	"bottega/backend/internal/tools/files/picture"
	"bottega/backend/internal/web"
)

const (
	pageSize = 40_000
	// excerptSize is how much of a page its card keeps, and of an error page the model gets.
	excerptSize    = 2000
	maxTitle       = 200
	maxPDFPages    = 500
	convertTimeout = 2 * time.Minute
)

//go:embed web_fetch.md
var fetchDescription string

type fetchArgs struct {
	URL string `json:"url"`
}

// Fetch is WebFetch, the tool that reads an address. It leaves long pages in pagesDir, and compiled code in cacheDir.
func Fetch(network web.Network, pagesDir, cacheDir string) tool.Tool {
	return tool.Define("WebFetch", fetchDescription, func(args fetchArgs) (tool.Call, error) {
		u, err := web.ParseURL(args.URL)
		if err != nil {
			return tool.Call{}, err
		}
		use := &tool.WebUse{Site: network.Locate(web.SiteOf(u)), Purpose: "fetches a page from", Sends: u.String()}
		view := event.ToolView{Kind: event.FetchView, Subject: u.Redacted()}
		return tool.Call{Effects: tool.Effects{Web: use}, View: view, Run: func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
			response, err := network.Fetch(ctx, u, askOnTheWay(tool.PermitOf(ctx), use), use.Site)
			if err != nil {
				return tool.Result{}, err
			}
			return fetched{response, pagesDir, cacheDir, view}.result(ctx)
		}}, nil
	})
}

func askOnTheWay(permit tool.Permit, first *tool.WebUse) web.Ask {
	return func(ctx context.Context, site event.Site, address string) error {
		if address == first.Sends {
			return permit.Visits(first.Purpose)(ctx, site, address)
		}
		if err := permit.Visits("follows a redirect to")(ctx, site, address); err != nil {
			return fmt.Errorf("the page redirects to %s, and %w", address, err)
		}
		return nil
	}
}

type fetched struct {
	web.Response
	pagesDir, cacheDir string
	view               event.ToolView
}

func (f fetched) result(ctx context.Context) (tool.Result, error) {
	address, failed := f.URL.Redacted(), f.Status >= http.StatusMultipleChoices
	if !failed && picture.Is(f.Body) {
		return f.image(address)
	}
	title, text, err := f.text(ctx)
	switch {
	case failed:
		return tool.Result{}, statusError(address, f.Status, text)
	case err != nil:
		return tool.Result{}, err
	}
	title, text = clip.Line(title, maxTitle), strings.Trim(text, "\n")
	f.view.Links, f.view.Output = []event.WebLink{{URL: address, Title: title}}, web.Head(text, excerptSize)
	f.view.Detail = fmt.Sprintf("%d kB", (len(text)+999)/1000)
	if strings.TrimSpace(text) == "" {
		f.view.Detail = "no text"
		return tool.Result{Text: address + " has no text. If its scripts write it, open it with the browser-use subagent.", View: f.view}, nil
	}
	heading := "URL: " + address + "\n"
	if title != "" {
		heading += "Title: " + title + "\n"
	}
	return tool.Result{Text: firstPage(heading+"\n"+text, f.pagesDir, min(pageSize, tool.PageSize(ctx))), View: f.view}, nil
}

func (f fetched) image(address string) (tool.Result, error) {
	fitted, err := picture.Fit(f.Body)
	if err != nil {
		return tool.Result{}, err
	}
	thumbnail, err := picture.Thumbnail(f.Body)
	f.view.Links, f.view.Pictures = []event.WebLink{{URL: address}}, []string{thumbnail}
	f.view.Detail = fmt.Sprintf("%dx%d", fitted.Original.X, fitted.Original.Y)
	return tool.Result{Text: fmt.Sprintf("An image from %s, %s.", address, f.view.Detail), Images: []llm.Image{fitted.Image}, View: f.view}, err
}

// text converts on a goroutine of its own, since the converter cannot be interrupted.
func (f fetched) text(ctx context.Context) (title, text string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, convertTimeout, errors.New("converting the page took too long. Use another source"))
	defer cancel()
	if f.MediaType() == "application/pdf" {
		text, err = pdf.Use(ctx, f.Body, f.cacheDir, pdfText)
		return "", text, err
	}
	type converted struct {
		title, text string
		err         error
	}
	done := make(chan converted, 1)
	go func() {
		c := converted{err: errors.New("the page cannot be converted to text. Open it with the browser-use subagent")}
		defer func() { done <- c }()
		defer fault.Survive("converting a page")
		c.title, c.text, c.err = f.Text()
	}()
	select {
	case c := <-done:
		return c.title, c.text, c.err
	case <-ctx.Done():
		return "", "", context.Cause(ctx)
	}
}

func pdfText(document *pdf.Document) (string, error) {
	var out strings.Builder
	for page := 1; page <= min(document.Pages, maxPDFPages); page++ {
		text, err := document.Text(page)
		if err != nil || text == "" {
			text = "[No text: the page is blank, damaged or a scanned image.]"
		}
		fmt.Fprintf(&out, "--- Page %d ---\n%s\n", page, text)
	}
	if document.Pages > maxPDFPages {
		fmt.Fprintf(&out, "[These are the first %d of %d pages. Download the file with a command, and Read the rest.]", maxPDFPages, document.Pages)
	}
	return out.String(), nil
}

func statusError(address string, status int, said string) error {
	advice := "Try again later, or use another source"
	switch status {
	case http.StatusNotFound, http.StatusGone:
		advice = "Check the URL, or find the page with WebSearch"
	case http.StatusUnauthorized, http.StatusForbidden:
		advice = "It needs a login, or blocks automated requests. Use another source, or ask the user for the text"
	}
	if said = strings.TrimSpace(said); said != "" {
		advice += ". It said:\n" + web.Quote(web.Head(said, excerptSize))
	}
	return fmt.Errorf("%s returned HTTP %d %s. %s", address, status, http.StatusText(status), advice)
}
