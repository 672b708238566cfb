package readonly

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// plainCall matches a program's name and words that mean nothing to PowerShell.
var plainCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][\w.-]*( +[\w./\\:=+-]+)*$`) })

// inspectPowerShell treats no command as read-only, because even cat and ls are different programs in PowerShell.
// It only finds the words of a plain call, so that the user's rules can match it.
func inspectPowerShell(command, dir string, scope Scope) Report {
	in := &inspection{scope: scope}
	in.Obstacle = "Commands in PowerShell are never known to be read-only"
	if command = strings.TrimSpace(command); !plainCall().MatchString(command) || !scope.Readable(dir) {
		in.Opaque = true
		return in.Report
	}
	words := strings.Fields(command)
	in.Others = [][]string{words}
	in.UsesGit = slices.ContainsFunc(words, func(word string) bool { return strings.TrimSuffix(strings.ToLower(word), ".exe") == "git" })
	_ = each(words[1:], place{in, dir}.content) // called only to record the hidden files
	return in.Report
}
