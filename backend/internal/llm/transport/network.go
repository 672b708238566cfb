package transport

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// connectTimeout is short, so that an unreachable host quickly falls back to the next model.
const connectTimeout = 6 * time.Second

// network is how this process reaches other machines.
type network struct {
	login  func(name string) string
	client func() *http.Client
}

var chosenNetwork atomic.Pointer[network]

// UseLogin gives a second place to look for the proxy, the certificate authorities and the variables in headers.
// It is asked only when a request needs one of them, so it may be slow.
func UseLogin(login func(name string) string) { chosenNetwork.Store(newNetwork(login)) }

func currentNetwork() *network {
	if chosenNetwork.Load() == nil {
		chosenNetwork.CompareAndSwap(nil, newNetwork(func(string) string { return "" }))
	}
	return chosenNetwork.Load()
}

func (n *network) getenv(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return n.login(name)
}

func newNetwork(login func(string) string) *network {
	return &network{login, sync.OnceValue(func() *http.Client {
		either := func(name string) string {
			lower := strings.ToLower(name)
			return cmp.Or(os.Getenv(name), os.Getenv(lower), login(name), login(lower))
		}
		all := either("ALL_PROXY")
		proxies := httpproxy.Config{HTTPProxy: cmp.Or(either("HTTP_PROXY"), all), HTTPSProxy: cmp.Or(either("HTTPS_PROXY"), all), NoProxy: either("NO_PROXY")}
		return newClient(proxies.ProxyFunc(), authorities(slices.Concat(certificateFiles(os.Getenv), certificateFiles(login))))
	})}
}

var loopbackClient = sync.OnceValue(func() *http.Client {
	return newClient(func(*url.URL) (*url.URL, error) { return nil, nil }, nil)
})

// clientFor skips waiting for the login environment for plain HTTP to this machine, which does not need it.
func clientFor(address *url.URL) *http.Client {
	if host := address.Hostname(); address.Scheme == "http" && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return loopbackClient()
	}
	return currentNetwork().client()
}

func newClient(proxy func(*url.URL) (*url.URL, error), roots *x509.CertPool) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return proxy(request.URL) }
	transport.DialContext = (&net.Dialer{Timeout: connectTimeout}).DialContext
	transport.TLSHandshakeTimeout, transport.TLSClientConfig = connectTimeout, &tls.Config{RootCAs: roots}
	return &http.Client{Transport: transport, CheckRedirect: stayOnHost}
}

var errRedirected = errors.New("the server redirected the request to another host, or too often")

// stayOnHost is needed because net/http strips only Authorization on a redirect to another host, and keys are sent in other headers too.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= 10 || next.URL.Hostname() != earlier[0].URL.Hostname() {
		return errRedirected
	}
	return nil
}

func certificateFiles(getenv func(string) string) []string {
	files := []string{getenv("SSL_CERT_FILE"), getenv("NODE_EXTRA_CA_CERTS"), getenv("REQUESTS_CA_BUNDLE"), getenv("CURL_CA_BUNDLE")}
	for _, dir := range filepath.SplitList(getenv("SSL_CERT_DIR")) {
		entries, _ := os.ReadDir(dir) // the error for an untrusted certificate points here
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// authorities adds those in the files to the system's. It is nil if there are none.
func authorities(files []string) (pool *x509.CertPool) {
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		data, err := os.ReadFile(file)
		if err != nil {
			continue
		}
		if pool == nil {
			if pool, err = x509.SystemCertPool(); err != nil {
				pool = x509.NewCertPool()
			}
		}
		pool.AppendCertsFromPEM(data)
	}
	return pool
}
