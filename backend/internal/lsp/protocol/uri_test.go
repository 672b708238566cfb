package protocol

import "testing"

func TestWindowsPathsSurviveTheirURIs(t *testing.T) {
	for file, uri := range map[string]string{
		`C:\My Shop\a#.go`: "file:///C:/My%20Shop/a%23.go", `C:\`: "file:///C:/",
		`\\wsl.localhost\Ubuntu\home\a.go`: "file://wsl.localhost/Ubuntu/home/a.go", `\\wsl$\Ubuntu\a.go`: "file://wsl$/Ubuntu/a.go",
	} {
		if got := uriOn("windows", file); got != uri || pathOn("windows", uri) != file {
			t.Errorf("%s is %s, and then %s", file, got, pathOn("windows", uri))
		}
	}
	for uri, file := range map[string]string{
		"file:///c%3A/a.go": `C:\a.go`, "file://wsl%24/Ubuntu/a.go": `\\wsl$\Ubuntu\a.go`, "file:////nas/share/a.go": `\\nas\share\a.go`, "file://nas": "", "file:///%zz": "",
	} {
		if got := pathOn("windows", uri); got != file {
			t.Errorf("%s is %s", uri, got)
		}
	}
}
