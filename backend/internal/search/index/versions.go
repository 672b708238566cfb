package index

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// otherVersion is the weight of a module version that the query does not ask for.
const otherVersion = 0.7

var (
	versionFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|/)[vV](\d{1,3})/`) })
	versionNamed  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bv(?:ersion ?)?(\d{1,3})\b`) })
)

// versionOf splits a path such as src/v3/types.ts into src, 3 and types.ts. The number is -1 if it has none.
func versionOf(name string) (module string, number int, rest string) {
	at := versionFolder().FindStringSubmatchIndex(name)
	if at == nil {
		return "", -1, name
	}
	number, _ = strconv.Atoi(name[at[2]:at[3]]) // it is digits
	return name[:at[0]], number, name[at[1]:]
}

// preferVersion lowers the parallel versions of a module other than the one that the query names, or else the newest.
// A file that stands beside the numbered folders is newer than its namesakes in them.
func (q *query) preferVersion(files map[string][]*candidate) {
	named, newest, hasNamed := -1, map[string]int{}, false
	if found := versionNamed().FindStringSubmatch(q.text); found != nil {
		named, _ = strconv.Atoi(found[1])
	}
	for name := range files {
		module, number, _ := versionOf(name)
		newest[module], hasNamed = max(newest[module], number), hasNamed || number == named && named >= 0
	}
	for name, chunks := range files {
		module, number, rest := versionOf(name)
		older := number >= 0 && (number < newest[module] || files[strings.TrimPrefix(module+"/"+rest, "/")] != nil)
		if hasNamed && number != named || !hasNamed && older {
			for _, c := range chunks {
				c.roleWeight *= otherVersion
			}
		}
	}
}
