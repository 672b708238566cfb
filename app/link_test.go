package app

import "testing"

func TestLinksReachTheBrowserOrAreRefusedWithAnError(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/a?b=c&d=%20#e":     "https://example.com/a?b=c&d=%20#e",
		"https://example.com/~a/Go_(game)?q=[é": "https://example.com/%7Ea/Go_%28game%29?q=%5B%C3%A9",
		"http://[::1]:3000/":                    "http://localhost:3000/",
		"http://[2001:db8::1]/":                 "",
		"file:///etc/passwd":                    "",
		"https:nothing":                         "",
	} {
		if got, err := webAddress(address); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gave %q, %v", address, got, err)
		}
	}
}
