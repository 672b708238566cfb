package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

// Part is a piece of what a server has answered: text, or else bytes.
type Part struct {
	Text string
	Data []byte
	// MediaType is set with Data, and URI for a resource.
	MediaType, URI string
}

// Result is what a server has answered.
type Result struct {
	Parts      []Part
	Structured any
	// Failed is set when the tool says that it has failed. Parts then say why.
	Failed bool
}

// Plan is a call as far as it can be known without waiting for its server.
type Plan struct {
	Server, Tool string
	Arguments    map[string]any
	// Command or URL is how the server is reached, as its definition has it.
	Command, URL string
}

// Plan refuses a call that is bound to fail, so that the user is not asked about it. tool is empty for a resource.
func (s *Set) Plan(name, tool string, arguments map[string]any) (plan Plan, err error) {
	s.Reload()
	v, err := s.find(name)
	if err != nil {
		return plan, err
	} else if v.Held != "" {
		return plan, v.unusable(v.Why)
	}
	plan = Plan{Server: v.Name, Tool: tool, Arguments: arguments, URL: v.URL, Command: strings.Join(append([]string{v.Command}, v.Args...), " ")}
	if now, _ := v.now(); now.catalog != nil && !now.stale && tool != "" {
		if known := now.catalog.tool(tool); known != nil {
			plan.Tool = known.Name
			plan.Arguments, err = fit(known, arguments)
		}
	}
	return plan, err
}

// Call runs a tool. It calls begin once the server is ready, just before the request goes out.
func (s *Set) Call(ctx context.Context, plan Plan, follow Follower, begin func() error) (result Result, err error) {
	err = s.use(ctx, plan.Server, func(v *server, now status) error {
		tool, err := v.tool(ctx, now, plan.Tool)
		if err != nil {
			return err
		}
		arguments, err := fit(tool, plan.Arguments)
		if err == nil {
			err = begin()
		}
		if err != nil {
			return err
		}
		answer, err := exchange(ctx, now.link, follow, func(ctx context.Context, meta sdk.Meta) (*sdk.CallToolResult, error) {
			return now.link.session.CallTool(ctx, &sdk.CallToolParams{Meta: meta, Name: tool.Name, Arguments: arguments})
		})
		if err == nil {
			result = Result{Parts: partsOf(answer.Content...), Structured: unmarkNumbers(answer.StructuredContent), Failed: answer.IsError}
		}
		return err
	})
	return result, err
}

// tool rereads the lists before giving up, because a server may change them without a notification.
func (v *server) tool(ctx context.Context, now status, name string) (*sdk.Tool, error) {
	c := now.catalog
	if c.tool(name) == nil {
		now.link.markOutdated()
		fresh, err := v.settle(ctx)
		if err != nil {
			return nil, err
		}
		c = cmp.Or(fresh.catalog, c)
	}
	if tool := c.tool(name); tool != nil {
		return tool, nil
	}
	return nil, fmt.Errorf("the MCP server %q has no tool named %q. Its tools are: %s",
		v.Name, name, cmp.Or(clip.Head(strings.Join(c.toolNames(), ", "), maxToolNames), "none"))
}

// Read reads a resource.
func (s *Set) Read(ctx context.Context, name, uri string, follow Follower) (result Result, err error) {
	err = s.use(ctx, name, func(_ *server, now status) error {
		answer, err := exchange(ctx, now.link, follow, func(ctx context.Context, meta sdk.Meta) (*sdk.ReadResourceResult, error) {
			return now.link.session.ReadResource(ctx, &sdk.ReadResourceParams{Meta: meta, URI: uri})
		})
		if err == nil {
			for _, contents := range answer.Contents {
				result.Parts = append(result.Parts, partsOf(&sdk.EmbeddedResource{Resource: contents})...)
			}
		}
		return err
	})
	return result, err
}

// use does some work with a server that is ready. It does it again only where the server is known not to have run it.
func (s *Set) use(ctx context.Context, name string, work func(*server, status) error) (err error) {
	for range 2 {
		v, now, unusable := s.ready(ctx, name)
		if unusable != nil {
			return unusable
		}
		if err = work(v, now); !errors.Is(err, errForgotten) {
			break
		}
	}
	return err
}

func partsOf(contents ...sdk.Content) (parts []Part) {
	for _, content := range contents {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, Part{Text: c.Text})
		case *sdk.ImageContent:
			parts = append(parts, Part{Data: c.Data, MediaType: c.MIMEType})
		case *sdk.AudioContent:
			parts = append(parts, Part{Data: c.Data, MediaType: c.MIMEType})
		case *sdk.ResourceLink:
			parts = append(parts, Part{Text: strings.TrimSpace(fmt.Sprintf("Resource %s (%s) %s", c.URI, cmp.Or(c.Title, c.Name), c.Description))})
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil {
				parts = append(parts, Part{Text: r.Text, Data: r.Blob, MediaType: r.MIMEType, URI: r.URI})
			}
		}
	}
	return parts
}

// Follower follows a request. Its functions are called on the goroutine that made the request, and may be nil.
type Follower struct {
	Progress func(event.McpProgress)
	// Ask puts a form to the user. Without it, every form is declined.
	Ask func(context.Context, event.McpForm) ([]event.Choice, error)
}
