package sandbox

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

func TestAppArmorsRefusalComesWithItsFix(t *testing.T) {
	testkit.Contains(t, namespaceAdvice("1\n"), "apt install apparmor-profiles", "apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict")
	for _, value := range []string{"", "0\n"} {
		if advice := namespaceAdvice(value); strings.Contains(advice, "sudo") {
			t.Errorf("%q: %s", value, advice)
		}
	}
}

// This checks what the profile says. Only macOS can show what it does.
func TestTheSeatbeltProfileAllowsWhatTestsNeed(t *testing.T) {
	words := seatbelt(layout{root: `/my "shop"`, temp: []string{"/private/tmp"}, hidden: []string{"/me/.ssh"}}, "/private/tmp/own", false)
	profile := words[len(words)-1]
	if strings.Count(profile, "(") != strings.Count(profile, ")") || strings.Contains(profile, "shop") || !slices.Contains(words, "TMPDIR=/private/tmp/own/") {
		t.Fatal(words)
	}
	profile = regexp.MustCompile(`\(param "\w+"\)`).ReplaceAllStringFunc(profile, func(param string) string {
		name := strings.Split(param, `"`)[1] + "="
		at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, name) })
		if at < 0 {
			t.Fatalf("%s has no value", param)
		}
		return strings.TrimPrefix(words[at], name)
	})
	testkit.Contains(t, profile, `(allow network-outbound (remote ip "localhost:*"))`, "(remote unix-socket (subpath /private/tmp/own))",
		"com.apple.sandbox.pty", "kern.grade_cputype", "(deny file-read* file-write* (subpath /me/.ssh))")
	if strings.Count(profile, "allow network-outbound") != 2 {
		t.Errorf("more than the loopback and its own sockets can be reached:\n%s", profile)
	}
}
