package protocol

import (
	"net/url"
	"path"
	"runtime"
	"strings"
)

// URI names a file to a server.
func URI(file string) string { return uriOn(runtime.GOOS, file) }

// Path is the file that a URI names, or "".
func Path(uri string) string { return pathOn(runtime.GOOS, uri) }

// uriOn makes the server of a share, as in \\wsl.localhost\Ubuntu, the URI's host.
func uriOn(goos, file string) string {
	uri := url.URL{Scheme: "file", Path: file}
	if goos == "windows" {
		uri.Path = strings.ReplaceAll(file, `\`, "/")
		if share, remote := strings.CutPrefix(uri.Path, "//"); remote {
			uri.Host, uri.Path, _ = strings.Cut(share, "/")
		}
	}
	uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	return uri.String()
}

func pathOn(goos, uri string) string {
	// Package url refuses a host with an escape in it, which is how servers write wsl$.
	rest, isFile := strings.CutPrefix(uri, "file:")
	rest, err := url.PathUnescape(rest)
	host := ""
	if authority, has := strings.CutPrefix(rest, "//"); has {
		host, _, _ = strings.Cut(authority, "/")
		rest = authority[len(host):]
	}
	if !isFile || err != nil || !strings.HasPrefix(rest, "/") {
		return ""
	}
	file := path.Clean(rest)
	switch {
	case goos != "windows":
		return file
	case len(file) > 2 && file[2] == ':':
		file = strings.ToUpper(file[1:2]) + ":" + path.Clean("/"+file[3:])
	case host != "":
		file = "//" + host + file
	case strings.HasPrefix(rest, "//"):
		file = "/" + file
	}
	return strings.ReplaceAll(file, "/", `\`)
}
