package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"bottega/backend/event"
)

const (
	lookupTimeout  = 10 * time.Second
	connectTimeout = 10 * time.Second
	// fallbackTimeout is how long an address is tried when there is another.
	fallbackTimeout = 3 * time.Second
)

// Ask returns nil if a site may be reached, for this address.
type Ask = func(ctx context.Context, site event.Site, address string) error

// Network is how hosts are found and reached.
type Network struct {
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	// Proxy returns the proxy for an address, or nil.
	Proxy func(*url.URL) (*url.URL, error)
	// Sandbox, if set, has servers on a loopback of its own.
	Sandbox Sandbox
}

// Sandbox is the network of the agent's sandboxed commands.
type Sandbox interface {
	// Serves reports whether one of them listens on a port.
	Serves(port string) bool
	Dial(ctx context.Context, address string) (net.Conn, error)
}

// Locate marks a loopback site whose port a sandboxed command has. Routes to that site
// lead into the sandbox and nowhere else, so it needs no approval.
func (n Network) Locate(site event.Site) event.Site {
	site.Sandboxed = site.Reach == event.LoopbackReach && n.Sandbox != nil && n.Sandbox.Serves(site.Port)
	return site
}

// System is the machine's own network, with the proxies that the environment names.
func System() Network {
	return Network{
		Lookup: func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		},
		Dial:  (&net.Dialer{}).DialContext,
		Proxy: func(u *url.URL) (*url.URL, error) { return httpproxy.FromEnvironment().ProxyFunc()(u) },
	}
}

// Route is an approved connection path to one port of one host.
// It dials the addresses that were checked and never resolves the name again, which prevents DNS rebinding.
type Route struct {
	network    Network
	host, port string
	addresses  []netip.Addr
	proxy      *url.URL
}

// Route asks about a host before it is looked up, since a lookup can itself carry data out, and again if its address is not public.
func (n Network) Route(ctx context.Context, u *url.URL, ask Ask) (Route, error) {
	site := n.Locate(SiteOf(u))
	if site.Sandboxed {
		n.Dial = func(ctx context.Context, _, address string) (net.Conn, error) { return n.Sandbox.Dial(ctx, address) }
	}
	route := Route{network: n, host: site.Host, port: portOf(u), addresses: fixedAddresses(site.Host)}
	err := ask(ctx, site, u.String())
	if err != nil {
		return Route{}, err
	}
	if route.proxy, err = n.Proxy(u); err != nil {
		return Route{}, fmt.Errorf("the proxy set in the environment cannot be used: %w", err)
	}
	if route.addresses != nil {
		if site.Reach == event.LoopbackReach {
			route.proxy = nil
		}
		return route, nil
	}
	answers, err := n.lookUp(ctx, site.Host)
	site.Port = route.port
	switch {
	case ctx.Err() != nil:
		return Route{}, ctx.Err()
	case err != nil && route.proxy == nil:
		return Route{}, fmt.Errorf("the host %s was not found (%w). Check the URL", site.Host, err)
	case err != nil:
		site.Reach = event.UnknownReach
	default:
		route.addresses, site.Reach = choose(answers, route.proxy != nil)
		site.Addresses = strings.Trim(fmt.Sprint(route.addresses), "[]")
	}
	if site.Reach != "" {
		err = ask(ctx, site, u.String())
	}
	return route, err
}

func (n Network) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	answers, err := n.Lookup(ctx, host)
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New(failure.Err)
	} else if err == nil && len(answers) == 0 {
		err = errors.New("it has no address")
	}
	return answers, err
}

// choose keeps the addresses of one reach, the safest. A proxy may use any of them, so with a proxy the least safe counts.
func choose(answers []netip.Addr, proxied bool) (chosen []netip.Addr, reach event.Reach) {
	order := []event.Reach{"", event.PrivateReach, event.LoopbackReach, event.LinkLocalReach}
	if proxied {
		slices.Reverse(order)
	}
	for _, reach = range order {
		for _, address := range answers {
			if reachOf(address) == reach {
				chosen = append(chosen, address.Unmap())
			}
		}
		if chosen != nil {
			break
		}
	}
	if reach != "" {
		slices.SortFunc(chosen, netip.Addr.Compare) // so that an approval holds whatever the order of the next answer
	}
	return chosen, reach
}

// Dial connects to the route's port, through a tunnel if there is a proxy.
func (r Route) Dial(ctx context.Context) (conn net.Conn, err error) {
	if r.proxy != nil {
		return r.tunnel(ctx)
	}
	var first error
	for n, address := range r.addresses {
		patience := connectTimeout
		if n < len(r.addresses)-1 {
			patience = fallbackTimeout
		}
		if conn, err = r.dialWithin(ctx, patience, net.JoinHostPort(address.String(), r.port)); err == nil {
			return conn, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, r.explain(first)
}

func (r Route) dialWithin(ctx context.Context, patience time.Duration, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return r.network.Dial(ctx, "tcp", address)
}

func (r Route) explain(err error) error {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	advice := "Check the URL, or try again later"
	if reachOf(r.addresses[0]) == event.LoopbackReach {
		advice = "Check that the server is running. If it is, but in the sandbox, " +
			`end it and start it again with required_permissions ["network"]`
	}
	return fmt.Errorf("cannot connect to %s (%w). %s", net.JoinHostPort(r.host, r.port), err, advice)
}

// Transport makes requests over the route, each on a connection of its own.
func (r Route) Transport() *http.Transport {
	transport := &http.Transport{DisableKeepAlives: true, ForceAttemptHTTP2: true, TLSHandshakeTimeout: connectTimeout}
	transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return r.Dial(ctx) }
	if r.proxy != nil {
		transport.Proxy = http.ProxyURL(r.proxy)
		transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return r.dialWithin(ctx, connectTimeout, address)
		}
	}
	return transport
}
