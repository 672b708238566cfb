package tool

import (
	"context"

	"bottega/backend/event"
)

// BrowserPrefix starts the name of each of the browser subagent's tools.
const BrowserPrefix = "Browser"

// WebUse is a call's request to a site.
type WebUse struct {
	Site event.Site
	// Purpose completes "This", as in "fetches a page from", and comes before the host.
	Purpose string
	// Sends is what the site gets to see: an address, a query or a description.
	Sends string
	// Alone is set when the order of calls matters, as it does in a browser.
	Alone bool
}

// Subject is the use as a question shows it. That of a nil use is empty.
func (u *WebUse) Subject() string {
	if u == nil {
		return ""
	}
	return u.Sends
}

// Permit checks effects that a running call discovers, such as a redirect, with the gate and if needed the user.
// It returns nil if they are allowed, and otherwise an error for the model. Any goroutine may call it until Run returns.
type Permit func(context.Context, Effects) error

type permitKey struct{}

// WithPermit returns the context in which a call runs.
func WithPermit(ctx context.Context, permit Permit) context.Context {
	return context.WithValue(ctx, permitKey{}, permit)
}

// PermitOf is the Permit of the call that runs in ctx.
func PermitOf(ctx context.Context) Permit { return ctx.Value(permitKey{}).(Permit) }

// Visits asks about each site that the call goes on to, for one purpose.
func (p Permit) Visits(purpose string) func(ctx context.Context, site event.Site, address string) error {
	return func(ctx context.Context, site event.Site, address string) error {
		return p(ctx, Effects{Web: &WebUse{Site: site, Purpose: purpose, Sends: address}})
	}
}
