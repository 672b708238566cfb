package app

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// refusedByWails are the characters for which Wails silently ignores an address.
const refusedByWails = ";|`$\\<>*{}[]()~! "

// webAddress takes http and https alone, because links come from models and from program output.
func webAddress(address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return "", fmt.Errorf("only http and https links can be opened, not %q", address)
	}
	if parsed.Hostname() == "::1" || parsed.Hostname() == "::" {
		parsed.Host = strings.TrimSuffix("localhost:"+parsed.Port(), ":")
	}
	if strings.ContainsAny(parsed.Host, refusedByWails) {
		return "", fmt.Errorf("a link to %s cannot be opened from here; copy it into your browser", parsed.Host)
	}
	var escaped strings.Builder
	for _, b := range []byte(parsed.String()) {
		if b > unicode.MaxASCII || strings.IndexByte(refusedByWails, b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String(), nil
}
