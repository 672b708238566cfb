package writetrace

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	setUIDPrograms = []string{
		"sudo", "sudoedit", "doas", "su", "pkexec", "newgrp", "sg", "passwd", "chsh", "crontab", "at",
		"mount", "umount", "fusermount", "fusermount3", "sshfs", "snap", "podman", "buildah", "firejail",
	}
	// wrappers run a program that one of their arguments names.
	wrappers = []string{"env", "exec", "command", "nohup", "nice", "time", "timeout", "xargs", "setsid"}
)

// NeedsPrivileges reports whether a shell command names a program that would fail under a trace.
func NeedsPrivileges(command string) (needs bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
			words := call.Args[:1]
			if slices.Contains(wrappers, path.Base(words[0].Lit())) {
				words = call.Args
			}
			needs = needs || slices.ContainsFunc(words, func(word *syntax.Word) bool { return slices.Contains(setUIDPrograms, path.Base(word.Lit())) })
		}
		return !needs
	})
	return needs
}
