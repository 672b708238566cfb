package proc

import (
	"errors"
	"regexp"
	"strings"
)

var (
	plainArgument = regexp.MustCompile(`^[\w#$*+./:?@\\-]+$`)
	// beforeQuote matches the backslashes that would escape a quote: one in the argument, or the one that closes it.
	beforeQuote = regexp.MustCompile(`(\\+)("|$)`)
)

// batchLine is the command line with which cmd.exe runs a batch file, such as npx.cmd. Left to itself, Windows
// hands cmd.exe a line whose outer quotes it strips, and in which & and % are syntax.
func batchLine(script string, arguments []string) (string, error) {
	line := `cmd.exe /d /e:on /v:off /s /c ""` + script + `"`
	for _, argument := range arguments {
		if strings.ContainsAny(argument, "\r\n") {
			return "", errors.New("an argument of a batch file cannot contain a line break")
		}
		if !plainArgument.MatchString(argument) {
			// An empty part of %cd% keeps a percent sign from opening a variable.
			argument = `"` + strings.NewReplacer(`"`, `""`, `%`, `%%cd:~,%`).Replace(beforeQuote.ReplaceAllString(argument, "$1$1$2")) + `"`
		}
		line += " " + argument
	}
	return line + `"`, nil
}
