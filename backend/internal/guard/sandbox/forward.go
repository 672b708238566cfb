package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	dialTimeout = 10 * time.Second
	// A port is released once its server has been gone for this many checks, which gives a server time to restart.
	patientChecks = 10
)

var checkEvery = time.Second

// Servers are the servers on the sandbox's loopback, and the ports of the host that lead to them.
type Servers struct {
	*Sandbox
	hasPort func(int) bool

	mu       sync.Mutex
	forwards map[string]net.Listener // by the port in the sandbox
	closed   context.Context
	close    context.CancelFunc
}

// Servers takes a function that tells whether a sandboxed command listens on a port. The caller must call Close.
func (s *Sandbox) Servers(hasPort func(int) bool) *Servers {
	servers := &Servers{Sandbox: s, hasPort: hasPort, forwards: map[string]net.Listener{}}
	servers.closed, servers.close = context.WithCancel(context.Background())
	return servers
}

// Close ends the forwarding, and leaves the sandbox as it is.
func (s *Servers) Close() { s.close() }

// Serves reports whether a sandboxed command listens on a port that can be reached with Dial.
func (s *Servers) Serves(port string) bool { return s.listens(port) && s.sharesLoopback() }

func (s *Servers) listens(port string) bool {
	number, _ := strconv.Atoi(port)
	return s.hasPort(number)
}

// Expose returns the address at which the user's browser can open a link.
// For a sandboxed server, it forwards a port of the host's loopback, using the same number if that is free.
func (s *Servers) Expose(link string) (string, error) {
	u, err := url.Parse(link)
	if err != nil || !isLocal(u.Hostname()) || !s.listens(u.Port()) || runtime.GOOS != "linux" {
		return link, nil
	}
	if !s.sharesLoopback() {
		return "", errors.New("this server is in a sandbox that cannot be entered without nsenter. Ask the agent to start it with network access")
	}
	port, err := s.forward(u.Port())
	if err != nil {
		return "", fmt.Errorf("port %s of the sandbox cannot be forwarded: %w", u.Port(), err)
	}
	host := u.Hostname()
	if _, err := netip.ParseAddr(host); err == nil && host != "127.0.0.1" {
		host = "localhost"
	}
	u.Host = net.JoinHostPort(host, port)
	return u.String(), nil
}

func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}

func (s *Servers) forward(port string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listener := s.forwards[port]
	if listener == nil {
		var err error
		if listener, err = listenPreferably(port); err != nil {
			return "", err
		}
		s.forwards[port] = listener
		go s.serve(listener, port)
		go s.retire(listener, port)
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}

// listenPreferably also skips a port that is taken for IPv6 alone, which a browser tries first for localhost.
func listenPreferably(port string) (net.Listener, error) {
	six, err := net.Listen("tcp", "[::1]:"+port)
	if err == nil {
		_ = six.Close()
	}
	if !errors.Is(err, syscall.EADDRINUSE) {
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

// retire frees the host's port when the server has gone, because the user may want it for their own server.
func (s *Servers) retire(listener net.Listener, port string) {
	for misses := 0; misses < patientChecks && s.closed.Err() == nil; {
		select {
		case <-s.closed.Done():
		case <-time.After(checkEvery):
			if misses++; s.listens(port) {
				misses = 0
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.forwards, port)
	_ = listener.Close()
}

func (s *Servers) serve(listener net.Listener, port string) {
	for {
		near, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // too many open files, which is temporary
			time.Sleep(checkEvery)
			continue
		}
		go s.relay(near, port)
	}
}

func (s *Servers) relay(near net.Conn, port string) {
	defer near.Close()
	ctx, cancel := context.WithTimeout(s.closed, dialTimeout)
	defer cancel()
	far, err := s.Dial(ctx, "127.0.0.1:"+port)
	if err != nil {
		if far, err = s.Dial(ctx, "[::1]:"+port); err != nil {
			return
		}
	}
	defer far.Close()
	defer context.AfterFunc(s.closed, func() { _ = far.Close() })()
	go func() {
		_, _ = io.Copy(far, near) // either end's failure just ends the connection
		if tcp, ok := far.(*net.TCPConn); ok {
			_ = tcp.CloseWrite()
		}
	}()
	_, _ = io.Copy(near, far)
}
