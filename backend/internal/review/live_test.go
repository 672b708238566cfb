//go:build live

package review

import (
	"flag"
	"testing"
)

func TestLiveEveryCaseInEveryWay(t *testing.T) {
	everyWay = true
	defer func() { everyWay = false }()
	t.Run("reject", TestRejectPutsTheTreeBack)
	t.Run("git", TestTheAgentsOwnGitCommands)
	t.Run("destroyed", TestWhatATracedCommandDestroysComesBack)
	t.Run("both wrote", TestAFileThatBothWroteIsOfUnknownAuthor)
}

func TestLiveNoLineOfTheUsersIsEverLost(t *testing.T) {
	_ = flag.Set("rapid.checks", "200")
	TestNoLineOfTheUsersIsEverLost(t)
}
