package web

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"
)

// tunnel connects through the user's proxy, which is not judged: the user chose it.
func (r Route) tunnel(ctx context.Context) (conn net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	target := net.JoinHostPort(r.host, r.port)
	if strings.HasPrefix(r.proxy.Scheme, "socks5") {
		conn, err = r.socksTunnel(ctx, target)
	} else {
		conn, err = r.connectTunnel(ctx, target)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s through the proxy %s: %w", target, r.proxy.Host, err)
	}
	return conn, nil
}

type dialFunc func(network, address string) (net.Conn, error)

func (d dialFunc) Dial(network, address string) (net.Conn, error) { return d(network, address) }

func (r Route) socksTunnel(ctx context.Context, target string) (net.Conn, error) {
	dialer, err := proxy.FromURL(r.proxy, dialFunc(func(network, address string) (net.Conn, error) { return r.network.Dial(ctx, network, address) }))
	if err != nil {
		return nil, err
	}
	return dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", target)
}

func (r Route) connectTunnel(ctx context.Context, target string) (net.Conn, error) {
	plain, err := r.network.Dial(ctx, "tcp", net.JoinHostPort(r.proxy.Hostname(), portOf(r.proxy)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = plain.Close() })()
	conn := plain
	if r.proxy.Scheme == "https" {
		conn = tls.Client(plain, &tls.Config{ServerName: r.proxy.Hostname()})
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user := r.proxy.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err = request.Write(conn); err == nil {
		// The client speaks first in TLS and in HTTP, so the reader takes nothing that follows the reply.
		var reply *http.Response
		if reply, err = http.ReadResponse(bufio.NewReader(conn), request); err == nil && reply.StatusCode != http.StatusOK { //nolint:bodyclose // its body is the tunnel
			err = fmt.Errorf("it returned %s", reply.Status)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return conn, nil
}
