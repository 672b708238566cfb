package sandbox

import (
	"os"
	"strings"
)

func startAdvice() string {
	restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
	return namespaceAdvice(string(restricted))
}

// namespaceAdvice says how to get user namespaces, given the value of AppArmor's switch. Ubuntu 24.04 turns
// that on, and ships a profile for bubblewrap without loading it.
func namespaceAdvice(restricted string) string {
	if strings.TrimSpace(restricted) != "1" {
		return "Bubblewrap needs user namespaces, which containers often forbid"
	}
	return "AppArmor does not let bubblewrap make user namespaces. To allow it, run this and open the folder again: " +
		"`sudo apt install apparmor-profiles && " +
		"sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && " +
		"sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`"
}
