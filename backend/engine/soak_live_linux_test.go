//go:build live

package engine

import "testing"

// The warm-up starts more chats and subagents than keep their shell's state.
func TestLiveASoakOf2000StepsLeaksNothing(t *testing.T) { soak(t, 1200, 2000, 4, 192, 3072) }
