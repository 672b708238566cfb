package sandbox

import (
	"fmt"
	"path/filepath"
	"strings"

	"bottega/backend/internal/proc"
)

// Everything not listed is denied, especially the services that start programs or hold secrets.
// The system gives the pty extension to whoever opens a new terminal, so the user's own terminals stay unwritable.
// Java reads kern.grade_cputype with a call that counts as a write. Seatbelt has no private network, so the loopback is the host's.
const baseProfile = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow signal process-info* (target same-sandbox))
(allow file-write* file-ioctl (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-write* (literal (param "TERMINAL")))
(allow file-write* (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership"
  "com.apple.bsd.dirhelper" "com.apple.system.logger" "com.apple.system.notification_center" "com.apple.FSEvents"))
`

const networkProfile = `(allow system-socket)
(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"
  "com.apple.networkd" "com.apple.trustd" "com.apple.trustd.agent" "com.apple.ocspd"))
`

// seatbelt returns the words that confine a program on macOS. temp becomes its TMPDIR, and is the only place
// for its Unix sockets: other temporary folders hold those of the host's programs.
// Paths are passed as parameters, so that none needs quoting. The last rule that fits decides.
func seatbelt(l layout, temp string, network bool) []string {
	words := []string{"/usr/bin/env", "TMPDIR=" + temp + "/", "/usr/bin/sandbox-exec", "-D", proc.TerminalWord}
	var profile strings.Builder
	profile.WriteString(baseProfile)
	param := func(path string) string {
		name := fmt.Sprintf("P%d", len(words))
		words = append(words, "-D", name+"="+path)
		return fmt.Sprintf("(param %q)", name)
	}
	rule := func(what, filter string, paths ...string) {
		for _, path := range paths {
			fmt.Fprintf(&profile, "(%s (%s %s))\n", what, filter, param(path))
		}
	}
	fmt.Fprintf(&profile, "(allow network-bind network-inbound (local unix-socket (subpath %[1]s)))\n"+
		"(allow network-outbound (remote unix-socket (subpath %[1]s)))\n", param(temp))
	rule("allow file-write*", "subpath", l.temp...)
	rule("allow file-write*", "subpath", l.caches...)
	for _, dir := range l.enclosing { // whose metadata stays readable, since paths lead through it
		rule("deny file-read-data file-write*", "subpath", dir)
		rule("allow file-read-data", "subpath", append([]string{l.top}, l.readable...)...)
	}
	rule("allow file-write*", "subpath", l.root, temp)
	rule("allow file-write*", "subpath", l.outputs...)
	rule("deny file-write*", "subpath", l.protected...)
	for _, folder := range l.git {
		rule("allow file-write*", "subpath", folder.path)
		rule("deny file-write*", "subpath", folder.guarded...)
	}
	for _, name := range DefinitionFiles {
		rule("deny file-write*", "subpath", filepath.Join(l.root, name))
	}
	rule("deny file-write-unlink", "literal", l.root, filepath.Join(l.root, ".cursor"), filepath.Join(l.root, ".claude"), temp)
	rule("deny file-read* file-write*", "subpath", l.hidden...)
	rule("allow file-read*", "subpath", l.readable...)
	if network {
		profile.WriteString(networkProfile)
	}
	return append(words, "-p", profile.String())
}
