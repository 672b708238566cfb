// Package webtest mocks the web with one loopback server, for tests.
package webtest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"bottega/backend/internal/web"
)

// Web is a network whose addresses exist only as answers of its resolver. Whatever is dialled, its own server answers.
type Web struct {
	web.Network

	mu                sync.Mutex
	lookedUp, dialled []string
}

// Start serves until the test ends. A name's answers are separated by spaces, and those of later lookups follow a "|".
// Port 81 refuses connections.
func Start(t testing.TB, names map[string]string, handler http.Handler) *Web {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	w := &Web{}
	w.Proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
	w.Lookup = func(_ context.Context, host string) (addresses []netip.Addr, _ error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		answers, later, changes := strings.Cut(names[host], "|")
		if changes && slices.Contains(w.lookedUp, host) {
			answers = later
		}
		w.lookedUp = append(w.lookedUp, host)
		for answer := range strings.FieldsSeq(answers) {
			addresses = append(addresses, netip.MustParseAddr(answer))
		}
		return addresses, nil
	}
	w.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		w.mu.Lock()
		w.dialled = append(w.dialled, address)
		w.mu.Unlock()
		if strings.HasSuffix(address, ":81") {
			return nil, errors.New("connection refused")
		}
		return (&net.Dialer{}).DialContext(ctx, network, server.Listener.Addr().String())
	}
	return w
}

// Seen lists the names that have been looked up and the addresses that have been dialled, in order.
func (w *Web) Seen() (lookedUp, dialled string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.lookedUp, " "), strings.Join(w.dialled, " ")
}
