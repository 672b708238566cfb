package clip

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEveryByteIsKeptOrCounted(t *testing.T) {
	const limit = 2000
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		b, all := New(limit), ""
		for _, piece := range rapid.SliceOf(rapid.StringMatching(`[a日\n]{1,8}`)).Draw(t, "pieces") {
			piece = strings.Repeat(piece, rapid.IntRange(1, 400).Draw(t, "times"))
			b.With([]byte(strings.Repeat("x", limit)))
			b.Append([]byte(piece))
			all += piece
		}
		text := string(b.Bytes())
		head, tail, cut := strings.Cut(text, fmt.Sprintf("[... %d bytes omitted ...]\n", b.Omitted()))
		switch headSize := len(all) - len(tail) - int(b.Omitted()); {
		case len(text) > limit || !utf8.ValidString(text) || cut != (len(all) > limit):
			t.Fatalf("got %q", text)
		case head != all[:headSize] && head != all[:headSize]+"\n" || !strings.HasSuffix(all, tail):
			t.Fatalf("got %q and %q", head, tail)
		case cut && (len(head) < limit/4 || len(tail) < limit/4):
			t.Fatalf("kept only %d and %d bytes", len(head), len(tail))
		}
	})
}

func TestHeadAndTailCutBetweenCharacters(t *testing.T) {
	got := [...]string{Head("日本語", 7), Head("日本語", 9), Tail("日本語", 7), Tail("abc\n"+strings.Repeat("x", 30), 32)}
	if want := [...]string{"日本…", "日本語", "本語", strings.Repeat("x", 30)}; got != want {
		t.Errorf("got %q", got)
	}
}
