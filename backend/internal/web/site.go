// Package web reaches sites on the model's behalf, and only those that have been approved:
// by name, and by the address that is dialled.
package web

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/idna"

	"bottega/backend/event"
)

const maxURL = 8000

// ParseURL reads an http or https address, which may lack its scheme. Its host comes out as it will be looked up.
func ParseURL(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if len(address) > maxURL {
		return nil, fmt.Errorf("the URL is longer than %d characters", maxURL)
	}
	scheme, _, found := strings.Cut(address, "://")
	full, bare := address, !found || strings.ContainsAny(scheme, "/?#")
	if bare {
		full = "https://" + strings.TrimPrefix(address, "//")
	}
	u, err := url.Parse(EscapePercents(full))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || bare && u.User != nil {
		return nil, fmt.Errorf("%q is not a web address. Give one that starts with http:// or https://", address)
	}
	if _, err := netip.ParseAddr(u.Hostname()); err != nil {
		// Names with an underscore are in use, though the strict profile refuses them.
		name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(u.Hostname())
		if err != nil {
			return nil, fmt.Errorf("the host in %q is not a valid name. Check the URL", address)
		}
		u.Host = name + strings.TrimPrefix(u.Host, u.Hostname())
	}
	u.RawQuery = escapeQuery(u.RawQuery)
	if bare && SiteOf(u).Reach != "" {
		u.Scheme = "http"
	}
	return u, nil
}

var (
	addressParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^([^/]*//[^/?#]*)([^?#]*)([^#]*)(.*)$`) })
	percentSign  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%([[:xdigit:]]{2})?`) })
)

// EscapePercents escapes each % of a path or a fragment that begins no escape. Browsers take one, and net/url does not.
func EscapePercents(address string) string {
	parts := addressParts().FindStringSubmatch(address)
	if parts == nil {
		return address
	}
	escape := func(part string) string {
		return percentSign().ReplaceAllStringFunc(part, func(found string) string { return cmp.Or(map[string]string{"%": "%25"}[found], found) })
	}
	return parts[1] + escape(parts[2]) + parts[3] + escape(parts[4])
}

// escapeQuery escapes what a browser would. net/url sends a query as it stands, where a space breaks the request.
func escapeQuery(query string) string {
	var escaped []byte
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || b == '"' || b == '<' || b == '>' {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}

// SiteOf is what can be told of an address without looking its host up.
func SiteOf(u *url.URL) event.Site {
	site := event.Site{Host: strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")}
	if known := fixedAddresses(site.Host); known != nil {
		site.Reach = reachOf(known[0])
	}
	if site.Reach != "" {
		site.Port = portOf(u)
	}
	return site
}

func portOf(u *url.URL) string {
	return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}

// fixedAddresses are those of a host that no resolver is asked about.
func fixedAddresses(host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	return nil
}

func reachOf(address netip.Addr) event.Reach {
	address = embedded(address.WithZone("").Unmap())
	switch {
	case address.IsLoopback() || address.IsUnspecified():
		return event.LoopbackReach
	// The other two are metadata addresses of clouds that do not use 169.254.169.254.
	case address.IsLinkLocalUnicast() || within(address, "fd00:ec2::254/128", "100.100.100.200/32"):
		return event.LinkLocalReach
	case address.IsPrivate() || !address.IsGlobalUnicast() ||
		within(address, "0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "fec0::/10"):
		return event.PrivateReach
	}
	return ""
}

// embedded is the IPv4 address to which NAT64 or 6to4 would carry a packet, or else the address itself.
func embedded(address netip.Addr) netip.Addr {
	bytes := address.As16()
	switch {
	case within(address, "64:ff9b::/96"):
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case within(address, "2002::/16"):
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	return address
}

func within(address netip.Addr, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}
