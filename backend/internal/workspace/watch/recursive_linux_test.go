package watch

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing"

	"github.com/fsnotify/fsnotify"

	"bottega/internal/testkit"
)

func TestOneStreamServesEveryFolderBelowIt(t *testing.T) {
	streams := map[string]func(string, fsnotify.Op){}
	s := newRecursive(func(dir string, report func(string, fsnotify.Op)) (func(), error) {
		if dir == "/gone" {
			return nil, fs.ErrNotExist
		}
		streams[dir] = report
		return func() { delete(streams, dir) }, nil
	})
	for _, dir := range []string{"/shop/early", "/shop", "/shop/a", "/shop/a/b", "/shop/old", "/shopping"} {
		testkit.Must(t, s.Add(dir))
	}
	testkit.Must(t, s.Remove("/shop/old"))
	if open := slices.Sorted(maps.Keys(streams)); s.Add("/gone") == nil || !slices.Equal(open, []string{"/shop", "/shopping"}) {
		t.Fatalf("the streams are on %q", open)
	}
	for _, rel := range []string{"a/b/c", "a/b", "node_modules", "node_modules/x", "old/x", "early/x"} {
		streams["/shop"](rel, fsnotify.Write)
	}
	var heard []string
	for len(s.Events) > 0 {
		heard = append(heard, (<-s.Events).Name)
	}
	if !slices.Equal(heard, []string{"/shop/a/b/c", "/shop/node_modules", "/shop/early/x"}) || len(s.Errors) > 0 {
		t.Errorf("heard of %q", heard)
	}
	for range maxQueued + 2 {
		streams["/shop"]("a/x", fsnotify.Write)
	}
	if testkit.Must(t, s.Close()); len(s.Errors) != 1 || len(streams) != 0 {
		t.Error("an overflow went unnoticed, or a stream is still open")
	}
}

func TestTheOtherSystemsEventsAreDecoded(t *testing.T) {
	var got []string
	note := func(rel string, op fsnotify.Op) { got = append(got, fmt.Sprint(rel, " ", op)) }
	decodeWindows([]byte("\x10\x00\x00\x00\x04\x00\x00\x00\x02\x00\x00\x00a\x00??"+"\x00\x00\x00\x00\x05\x00\x00\x00\x04\x00\x00\x00b\x00\xe9\x00"), note)
	decodeWindows(nil, note)
	for _, flags := range []uint32{0x11000, 0x10800, 0x3, 0x20} {
		decodeFSEvent("/shop", "/shop/c/d", flags, note)
	}
	decodeFSEvent("/shop", "/shop", 0x100, note)
	decodeFSEvent("/shop", "/shopping", 0x100, note)
	if want := []string{"a RENAME", "bé CREATE", ". [no events]", "c/d WRITE", "c/d CREATE|REMOVE", ". [no events]", ". REMOVE"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
