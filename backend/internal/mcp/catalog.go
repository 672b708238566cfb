package mcp

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxTools = 5000
	// maxListed is the most prompts, resources or templates that are read.
	maxListed   = 1000
	listTimeout = 30 * time.Second
	// sideTimeout is the timeout for the optional lists.
	sideTimeout = 5 * time.Second
)

// catalog is what a server offers. It does not change once it has been read.
type catalog struct {
	version, instructions string
	tools                 []*sdk.Tool
	prompts               []*sdk.Prompt
	resources             []*sdk.Resource
	templates             []*sdk.ResourceTemplate
}

// list reads every page of every list.
func (l *link) list() (c *catalog, err error) {
	hello := l.session.InitializeResult()
	c, offers := &catalog{instructions: hello.Instructions}, hello.Capabilities
	if offers == nil {
		offers = &sdk.ServerCapabilities{}
	}
	if info := hello.ServerInfo; info != nil {
		c.version = oneLine(info.Name + " " + info.Version)
	}
	ctx, cancel := context.WithTimeout(l.ctx, listTimeout)
	defer cancel()
	// Some servers have tools without saying so.
	if c.tools, err = collect(l.session.Tools(ctx, nil), maxTools); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("it did not list its tools within %v", listTimeout)
	} else if errors.Is(err, errTooMany) {
		l.server.log.note("Of its tools, " + err.Error())
	} else if err != nil && (offers.Tools != nil || broken(err) || errors.Is(err, errSignIn)) {
		return nil, err
	}
	c.tools = distinct(c.tools)
	l.listOthers(c, offers)
	return c, nil
}

//nolint:staticcheck // the newest protocol deprecates logging, which most servers still use
func (l *link) listOthers(c *catalog, offers *sdk.ServerCapabilities) {
	ctx, cancel := context.WithTimeout(l.ctx, sideTimeout)
	defer cancel()
	var reading sync.WaitGroup
	read := func(offered bool, what string, work func() error) {
		if offered {
			reading.Go(func() {
				if err := safely(work); err != nil && l.ctx.Err() == nil {
					l.server.log.note(fmt.Sprintf("Of its %s, %v", what, l.explain(err)))
				}
			})
		}
	}
	read(offers.Prompts != nil, "prompts", func() (err error) {
		c.prompts, err = collect(l.session.Prompts(ctx, nil), maxListed)
		return err
	})
	read(offers.Resources != nil, "resources", func() (err error) {
		c.resources, err = collect(l.session.Resources(ctx, nil), maxListed)
		return err
	})
	read(offers.Resources != nil, "resource templates", func() (err error) {
		c.templates, err = collect(l.session.ResourceTemplates(ctx, nil), maxListed)
		return err
	})
	read(offers.Logging != nil && l.session.InitializeResult().ProtocolVersion <= handshakeVersion, "log level", func() error {
		return l.session.SetLoggingLevel(ctx, &sdk.SetLoggingLevelParams{Level: "info"})
	})
	reading.Wait()
}

var errTooMany = errors.New("only the first are used")

func collect[T any](pages iter.Seq2[*T, error], limit int) (items []*T, err error) {
	for item, err := range pages {
		switch {
		case err != nil:
			return items, err
		case len(items) == limit:
			return items, fmt.Errorf("%w (%d)", errTooMany, limit)
		case item != nil:
			items = append(items, item)
		}
	}
	return items, nil
}

// distinct sorts tools by name, and keeps the first of each.
func distinct(tools []*sdk.Tool) []*sdk.Tool {
	slices.SortStableFunc(tools, func(a, b *sdk.Tool) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(tools, func(a, b *sdk.Tool) bool { return a.Name == b.Name })
}

// tool also knows a tool by the name of its file.
func (c *catalog) tool(name string) *sdk.Tool {
	at := slices.IndexFunc(c.tools, func(t *sdk.Tool) bool { return t.Name == name })
	if at < 0 {
		at = slices.IndexFunc(c.tools, func(t *sdk.Tool) bool { return fileName(t.Name) == name })
	}
	if at < 0 {
		return nil
	}
	return c.tools[at]
}

func (c *catalog) toolNames() (names []string) {
	for _, tool := range c.tools {
		names = append(names, tool.Name)
	}
	return names
}
