package rules

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"bottega/backend/event"
)

// CoversSite reports whether a rule allows a site. A name that leads to a link-local address is never covered.
func CoversSite(rule event.Rule, site event.Site) bool {
	if site.Reach == "" {
		return rule.Kind == event.HostRule && coversHost(rule.Pattern, site.Host)
	}
	if rule.Kind != event.PrivateHostRule || site.Reach == event.LinkLocalReach && site.Addresses != "" {
		return false
	}
	host, port, err := net.SplitHostPort(rule.Pattern)
	return err == nil && coversHost(host, site.Host) && (port == "*" || port == site.Port)
}

// coversHost treats *.example.com as that domain and all its subdomains.
func coversHost(pattern, host string) bool {
	domain, wild := strings.CutPrefix(strings.ToLower(pattern), "*.")
	_, notAnAddress := netip.ParseAddr(host)
	return host == domain || wild && notAnAddress != nil && strings.HasSuffix(host, "."+domain)
}

func checkHost(pattern string) error {
	if _, err := netip.ParseAddr(pattern); err == nil {
		return nil
	}
	name := strings.ToLower(strings.TrimPrefix(pattern, "*."))
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return fmt.Errorf("%q is not a host; write it as example.com or *.example.com, with no scheme, port or path", pattern)
	}
	return nil
}

func checkPrivateHost(pattern string) error {
	host, port, err := net.SplitHostPort(pattern)
	if err == nil && port != "*" {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil || checkHost(host) != nil {
		return fmt.Errorf("%q is not a host and a port; write it as localhost:3000 or localhost:*", pattern)
	}
	return nil
}
