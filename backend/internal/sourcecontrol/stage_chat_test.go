//go:build unix

package sourcecontrol

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/review/reviewapi"
)

func (b *bench) agentReplaces(chat, path, old, text string) {
	b.t.Helper()
	data, err := os.ReadFile(b.Abs(path))
	b.must(err)
	b.agentWrites(chat, path, strings.Replace(string(data), old, text, 1))
}

func (b *bench) stagesChat(chat, want string) {
	b.t.Helper()
	if changes, err := b.StageChat(b.t.Context(), chat); err != nil || fmt.Sprint(changes.Files, changes.Shared) != want {
		b.t.Fatalf("%+v, %v", changes, err)
	}
}

func TestStagingAChatLeavesEveryoneElsesHunks(t *testing.T) {
	b, ctx := newBench(t, "seq 9 >a; seq 3 >b; commit Start"), t.Context()
	b.agentReplaces("one", "a", "2", "one")
	b.agentWrites("one", "new", "by one\n")
	_, err := b.Review.Accept(ctx, nil)
	b.must(err)
	b.agentReplaces("two", "a", "3", "two")
	b.agentReplaces("one", "b", "1", "rejected")
	_, err = b.Review.Reject(ctx, []reviewapi.Target{{Path: "b"}}, false)
	b.must(err)
	b.Run("echo user >>a; echo user >>b")
	b.agentReplaces("two", "a", "7", "seven")
	if all, err := b.ChatChanges(ctx); err != nil || fmt.Sprint(all) != "[{two [a] []} {one [a new] []}]" {
		t.Errorf("%+v, %v", all, err)
	}
	b.stagesChat("one", "[a new] []")
	b.prints("git show :a :new | xargs", "1 one 3 4 5 6 7 8 9 by one")
	b.lists("M a, A new", "M a, M b")

	// After a commit it goes on with a line of its own, and with one that is not committed.
	b.must(b.Commit(ctx, "One", false))
	b.agentReplaces("one", "a", "one", "again")
	b.agentReplaces("one", "a", "seven", "seven and one")
	b.stagesChat("one", "[a] [a]")
	b.prints("git show :a | xargs", "1 again 3 4 5 6 7 8 9")
	b.prints("xargs <a", "1 again two 4 5 6 seven and one 8 9 user")
}

func TestStagingAChatConvertsLineEndings(t *testing.T) {
	b := newBench(t, `git config core.autocrlf true; printf '1\r\n2\r\n3\r\n' >a; commit Start`)
	b.agentReplaces("one", "a", "1", "one")
	b.agentReplaces("two", "a", "3", "two")
	b.stagesChat("one", "[a] []")
	b.prints("git show :a", "one\n2\n3")
}
