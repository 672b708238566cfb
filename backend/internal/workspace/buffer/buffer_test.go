package buffer

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/review/reviewapi"
	"bottega/internal/testkit"
)

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	testkit.WriteFile(t, path, content)
	return path
}

func read(t *testing.T, path string) editorapi.Document {
	t.Helper()
	document, err := Read(path, "")
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestSavingChangesOnlyWhatWasEdited(t *testing.T) {
	for _, c := range []struct{ name, file, text, want string }{
		{"mixed endings", "a\r\nb\nc\r\n", "a\nB\nc\nd\n", "a\r\nB\nc\r\nd\r\n"},
		{"a last newline added", "a\r\nb", "a\nb\n", "a\r\nb\r\n"},
		{"a last newline removed", "a\r\nb\r\n", "a\nb", "a\r\nb"},
		{"old Mac endings", "a\rb\r", "a\nx\nb\n", "a\rx\rb\r"},
		{"a lone CR within a line", "a\rb\nc\n", "a\rb\nC\n", "a\rb\nC\n"},
		{"emptied, with a BOM", "\xef\xbb\xbfa\n", "", "\xef\xbb\xbf"},
		{"UTF-16", "\xff\xfea\x00\r\x00\n\x00", "a\né", "\xff\xfea\x00\r\x00\n\x00\xe9\x00"},
		{"a legacy encoding", "caf\xe9\n", "café\nthé\n", "caf\xe9\nth\xe9\n"},
		{"a stray byte in another line", "é é \xff\nb\n", "é é \ufffd\nB\n", "é é \xff\nB\n"},
		{"empty at first", "", "\n\na", "\n\na"},
	} {
		path := write(t, t.TempDir(), "file", c.file)
		document := read(t, path)
		saving := editorapi.Saving{Text: document.Content, Encoding: document.Encoding, Ending: document.Ending}
		if same, _, err := Encode(path, []byte(c.file), saving); err != nil || string(same) != c.file {
			t.Errorf("%s: with no edit it became %q, %v", c.name, same, err)
		}
		saving.Text = c.text
		if got, saved, err := Encode(path, []byte(c.file), saving); err != nil || string(got) != c.want || saved.Version != Version(got) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestRandomEditsKeepEveryOtherLine(t *testing.T) {
	random, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "file")
	for range 300 {
		var raw, lines, kept []string
		for n := range random.IntN(12) {
			raw = append(raw, fmt.Sprintf("caf\xe9 %d%s", n, []string{"\n", "\r\n"}[random.IntN(2)]))
			if random.IntN(4) == 0 {
				lines = append(lines, fmt.Sprintf("new ü %d\n", n))
			}
			if random.IntN(4) > 0 {
				lines, kept = append(lines, fmt.Sprintf("café %d\n", n)), append(kept, raw[n])
			}
		}
		data, _, err := Encode(path, []byte(strings.Join(raw, "")), editorapi.Saving{Text: strings.Join(lines, ""), Encoding: "windows-1252"})
		all := slices.Collect(strings.Lines(string(data)))
		old := slices.DeleteFunc(slices.Clone(all), func(line string) bool { return strings.HasPrefix(line, "new \xfc") })
		if err != nil || len(all) != len(lines) || !slices.Equal(old, kept) {
			t.Fatalf("%q with %q gave %q, %v", raw, lines, data, err)
		}
	}
}

func TestAFileKeepsItsEncodingUntilAskedToChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	// These bytes alone would be taken for UTF-8.
	saving := editorapi.Saving{Text: "tea\né\n", Encoding: "windows-1252"}
	if data, _, err := Encode(path, []byte("tea\r\n"), saving); err != nil || string(data) != "tea\r\n\xe9\r\n" {
		t.Errorf("%q, %v", data, err)
	}
	saving.Text = "café\n茶\n"
	if _, _, err := Encode(path, []byte("caf\xe9\r\n"), saving); err == nil || !strings.Contains(err.Error(), "U+8336") {
		t.Error(err)
	}
	saving.ToUTF8 = true
	if data, saved, err := Encode(path, []byte("caf\xe9\r\n"), saving); err != nil || string(data) != "café\r\n茶\r\n" || saved.Encoding != "UTF-8" {
		t.Errorf("%q, %+v, %v", data, saved, err)
	}
	deleted := editorapi.Saving{Text: "a\n", Encoding: "UTF-8 with BOM", Ending: "CRLF"}
	if data, _, err := Encode(path, nil, deleted); err != nil || string(data) != "\xef\xbb\xbfa\r\n" {
		t.Errorf("%q, %v", data, err)
	}
}

func TestWhatIsNotEditedIsShownInPart(t *testing.T) {
	dir := t.TempDir()
	large := read(t, write(t, dir, "large", strings.Repeat("a line of a log\n", MaxSize/16+1)))
	if large.Kind != reviewapi.LargeContent || len(large.Content) > shownText || !strings.HasSuffix(large.Content, "a log") {
		t.Errorf("%s, %d bytes", large.Kind, len(large.Content))
	}
	path := write(t, dir, "binary", string(bytes.Repeat([]byte{0, 1, 2, 3}, 5000)))
	binary := read(t, path)
	if binary.Kind != reviewapi.BinaryContent || strings.Count(binary.Content, "\n") != shownBytes/16 {
		t.Errorf("%s:\n%s", binary.Kind, binary.Content)
	}
	if again, err := Read(path, binary.Version); err != nil || !again.Unchanged || again.Content != "" {
		t.Errorf("%+v, %v", again, err)
	}
	if _, err := Read(dir, ""); err == nil {
		t.Error("a folder was read")
	}
}

func TestStyleComesFromEditorconfigAndThenFromTheFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, ".editorconfig", "[*]\nindent_size = 7\n")
	write(t, dir, "p/.editorconfig", "\ufeffroot = true\r\n[[z-a]]\r\n[*.{c,h}]\r\nindent_style = Tab\r\ntab_width = 8\r\n"+
		"[a[z-a].c]\r\ntab_width = 5\r\n[*.py]\r\nindent_size = 3\r\ninsert_final_newline = true\r\ntrim_trailing_whitespace = true\r\nend_of_line = crlf\r\n")
	write(t, dir, "p/sub/.editorconfig", "[*.py]\ntrim_trailing_whitespace = false\n")
	for _, c := range []struct {
		name, content string
		want          editorapi.TextStyle
	}{
		{"p/a.c", "a\n  b\n", editorapi.TextStyle{Tabs: true, Width: 8, TabWidth: 8, Ending: "LF"}},
		{"p/sub/a.py", "", editorapi.TextStyle{Width: 3, TabWidth: 3, FinalNewline: true, Ending: "CRLF"}},
		{"p/a.py", "", editorapi.TextStyle{Width: 3, TabWidth: 3, FinalNewline: true, TrimSpace: true, Ending: "CRLF"}},
		{"p/a.js", "/*\n * a\n */\na\n    b\n        c\n", editorapi.TextStyle{Width: 4, TabWidth: 4, Ending: "LF"}},
		{"p/a.txt", "a\n\tb\n", editorapi.TextStyle{Tabs: true, Width: 4, TabWidth: 4, Ending: "LF"}},
		{"p/a.go", "", editorapi.TextStyle{Tabs: true, Width: 4, TabWidth: 4, Ending: "LF"}},
		{"p/a.json", "", editorapi.TextStyle{Width: 2, TabWidth: 4, Ending: "LF"}},
	} {
		if got := *read(t, write(t, dir, c.name, c.content)).Style; got != c.want {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		base, mine, theirs string
		want               editorapi.Merged
	}{
		{"a\nb\n", "A\nb\n", "a\nB\n", editorapi.Merged{Mine: "A\nB\n"}},
		{"a\nb", "A\nb", "a\nb\n", editorapi.Merged{Mine: "A\nb\n"}},
		{"a\n", "A\n", "A\n", editorapi.Merged{Mine: "A\n"}},
		{"a\nb\nc\nd\ne\n", "A\nb\nmine\nd\ne\n", "a\nb\ntheirs\nd\nE\n", editorapi.Merged{
			Conflict: true, Mine: "A\nb\nmine\nd\nE\n", Theirs: "A\nb\ntheirs\nd\nE\n",
			Both: "A\nb\n<<<<<<< Mine (unsaved)\nmine\n=======\ntheirs\n>>>>>>> Theirs (on disk)\nd\nE\n",
		}},
	} {
		if got := Merge(c.base, c.mine, c.theirs); got != c.want {
			t.Errorf("%q and %q gave %+v", c.mine, c.theirs, got)
		}
	}
}
