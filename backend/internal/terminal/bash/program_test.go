//go:build unix

package bash

import (
	"path/filepath"
	"slices"
	"testing"

	"bottega/internal/testkit"
)

func TestApplesBashIsTheLastResort(t *testing.T) {
	dirs := []string{"/bin", "relative", "/me/.asdf/shims", "/nix/bin"}
	for goos, want := range map[string][]string{
		"darwin": {"/nix/bin/bash", "/opt/homebrew/bin/bash", "/usr/local/bin/bash", "/bin/bash"},
		"linux":  {"/bin/bash", "/nix/bin/bash", "/bin/bash"},
	} {
		if got := candidates(goos, dirs); !slices.Equal(got, want) {
			t.Errorf("%s: %q", goos, got)
		}
	}
	testkit.Contains(t, DescribeOnMac("/bin/bash"), "bash 3.2", "BSD")
	testkit.Contains(t, DescribeOnMac("/nix/bin/bash"), "bash (the tools are BSD")
}

func TestTheWorkspaceCannotSupplyBash(t *testing.T) {
	root := t.TempDir()
	testkit.WriteFile(t, filepath.Join(root, "bin/bash"), "#!/bin/sh")
	if got, err := Find("linux", []string{"PATH=" + filepath.Join(root, "bin")}, root); got != systemBash {
		t.Error(got, err)
	}
}
