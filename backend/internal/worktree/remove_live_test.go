//go:build live

package worktree

import (
	"fmt"
	"testing"
)

func TestLiveNoVersionIsLost(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			shuffle(t, 100+seed, 60)
		})
	}
}

func TestLiveNoApplyRevertsAWordOfTheUsers(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			mergeAndRestore(t, 100+seed, 40)
		})
	}
}
