package browser

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	"bottega/backend/internal/web"
)

// proxy carries every request of a browser's pages, their frames, workers and WebSockets included,
// and dials only what access lets through.
type proxy struct {
	access  *access
	address string
	server  *http.Server
}

// startProxy serves on loopback until it is closed. Tunnels end with ctx.
func startProxy(ctx context.Context, access *access) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{access: access, address: listener.Addr().String()}
	p.server = &http.Server{
		Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go func() { _ = p.server.Serve(listener) }() // it returns when the server is closed
	return p, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scheme := r.URL.Scheme
	if r.Method == http.MethodConnect {
		scheme = "https"
	}
	u, err := web.ParseURL(scheme + "://" + r.URL.Host)
	if err != nil {
		http.Error(w, "This is a proxy.", http.StatusBadRequest)
		return
	}
	route, err := p.access.network.Route(r.Context(), u, p.access.check)
	if err != nil {
		p.abort(u, err)
	}
	if r.Method == http.MethodConnect {
		p.tunnel(w, r, u, route)
		return
	}
	transport := route.Transport()
	transport.DisableCompression = true
	(&httputil.ReverseProxy{
		Rewrite:        func(forward *httputil.ProxyRequest) { forward.Out.URL.RawQuery = forward.In.URL.RawQuery },
		Transport:      transport,
		FlushInterval:  -1,
		ErrorLog:       p.server.ErrorLog,
		ModifyResponse: func(*http.Response) error { p.access.record(u, nil); return nil },
		ErrorHandler: func(_ http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil {
				p.abort(u, web.Explain(err))
			}
		},
	}).ServeHTTP(w, r)
}

// abort drops the connection, because a page would treat any response as the site's own.
func (p *proxy) abort(u *url.URL, err error) {
	p.access.record(u, err)
	panic(http.ErrAbortHandler)
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request, u *url.URL, route web.Route) {
	far, err := route.Dial(r.Context())
	if err != nil {
		p.abort(u, err)
	}
	defer far.Close()
	p.access.record(u, nil)
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(r.Context(), func() { _ = far.Close() })()
	if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, buffered) // either end's failure just ends the tunnel
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
