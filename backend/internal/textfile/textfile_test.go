package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/htmlindex"
)

func encoded(t *testing.T, name, text string) []byte {
	t.Helper()
	named, err := htmlindex.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	data, err := named.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(text, err)
	}
	return data
}

func TestLegacyEncodingsAreDetected(t *testing.T) {
	for name, texts := range map[string][]string{
		"windows-1252": {"café", "é", "à la", "più", "Größe", "señor", "ÉCOLE", "£5", "it’s “so”", "naïve façade", "ação", "ÅÄÖ", "åäö", "àèìòù", "äöüß", "© 2020", "20°C", "½", "déjà été", "Müller", "blåbær på øya", "µs", "päivää", "þú ert góður"},
		"windows-1250": {"Zażółć gęślą jaźń, proszę bardzo, właśnie", "Příliš žluťoučký kůň úpěl ďábelské ódy, šťastně"},
		"windows-1251": {"Привет", "// ошибка чтения файла", "Привет, мир"},
		"KOI8-R":       {"Привет, мир", "ошибка чтения файла"},
		"windows-1253": {"Καλημέρα κόσμε, αυτό είναι ένα αρχείο"},
		"Shift_JIS":    {"こんにちは", "日本語", "// 設定ファイルを読み込む", "表示"},
		"EUC-JP":       {"こんにちは世界", "設定ファイルを読み込む"},
		"GBK":          {"你好，世界", "中文", "// 读取配置文件"},
		"Big5":         {"你好，世界", "這是一個測試檔案"},
		"EUC-KR":       {"안녕하세요", "설정 파일을 읽습니다"},
		"ISO-8859-5":   {"# -*- coding: iso-8859-5 -*-\nмир"},
	} {
		for _, text := range texts {
			text = "x = 1\n" + text + "\nend\n"
			file, err := Decode(encoded(t, name, text))
			if err != nil || file.Encoding != name || file.Text() != text {
				t.Errorf("%s %q: got %+v, %v", name, text, file.Encoding, err)
			}
		}
	}
}

func TestUnicodeAndEndings(t *testing.T) {
	for _, c := range []struct{ data, encoding, text string }{
		{"", "UTF-8", ""},
		{"a\r\nb\nc", "UTF-8", "a\nb\nc"},
		{"a\rb\r", "UTF-8", "a\nb\n"},
		{"10%\r100%\n", "UTF-8", "10%\r100%\n"},
		{"\xef\xbb\xbfa\n", "UTF-8 with BOM", "a\n"},
		{"é \xff\n", "UTF-8", "é \ufffd\n"},
		{"\xff\xfea\x00\r\x00\n\x00", "UTF-16 LE", "a\n"},
		{"\xff\xfe\x05\x0a\x00\x01\n\x00b\x00", "UTF-16 LE", "ਅĀ\nb"},
		{"\xfe\xff\x00a\x00\n", "UTF-16 BE", "a\n"},
		{"a\x00b\x00\n\x00", "UTF-16 LE without BOM", "ab\n"},
		{"\x00a\x00b\x00\n", "UTF-16 BE without BOM", "ab\n"},
	} {
		file, err := Decode([]byte(c.data))
		if err != nil || file.Encoding != c.encoding || file.Text() != c.text {
			t.Errorf("%q: got %+v, %v", c.data, file, err)
		}
	}
}

func TestBinary(t *testing.T) {
	for _, data := range []string{strings.Repeat("\x00\x01\x02", 99), "a\x00", "text\x00more text\n", "\x01\x00\x02\x00\x03\x00", "\xff\xfe\x00\x00a\x00\x00\x00", "\xff\xfea", "\x01\x02\x90\xff\x03"} {
		if _, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("%q: got %v", data, err)
		}
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		data   string
		change Change
		want   string
	}{
		{"a\r\nb\nc\r\n", Change{1, 2, []string{"x", "y"}}, "a\r\nx\ny\nc\r\n"},
		{"a\r\nb\n", Change{0, 0, []string{"x"}}, "x\r\na\r\nb\n"},
		{"a\r\nb", Change{2, 2, []string{"x"}}, "a\r\nb\r\nx"},
		{"a\nb", Change{1, 2, nil}, "a"},
		{"a", Change{0, 1, nil}, ""},
		{"", Change{0, 0, []string{"x"}}, "x\n"},
		{"a\rb\r", Change{1, 2, []string{"x"}}, "a\rx\r"},
		{"\xef\xbb\xbfa\n", Change{0, 1, []string{"x"}}, "\xef\xbb\xbfx\n"},
		{"caf\xe9\n", Change{1, 1, []string{"più"}}, "caf\xe9\npi\xf9\n"},
		{"\xff\xfea\x00", Change{1, 1, []string{"b"}}, "\xff\xfea\x00\n\x00b\x00"},
		{"é\xff\r\nb\n", Change{0, 2, []string{"x", "é\ufffd"}}, "x\r\né\xff\r\n"},
	} {
		file, _ := Decode([]byte(c.data))
		if got, err := file.Replace(c.change); err != nil || string(got) != c.want {
			t.Errorf("%q %v: got %q, %v", c.data, c.change, got, err)
		}
	}
}

func TestReplaceRefusesToLoseCharacters(t *testing.T) {
	for _, c := range []struct{ data, text, cause string }{
		{"caf\xe9\n", "a → b", "windows-1252, has no character '→' (U+2192)"},
		{"é\xff\n", "é\ufffd!", "line 1 contains a byte that is not valid UTF-8"},
	} {
		file, _ := Decode([]byte(c.data))
		if _, err := file.Replace(Change{0, 1, []string{c.text}}); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %v", c.data, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "a\rb\r", "caf\xe9\n", "\xff\xfe\x00\xd8\n\x00", "\x82\xb1\x82\xf1\x82\n", "é\xe2\x82\r\r\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Decode(data)
		if err != nil || len(data) > headSize {
			return
		}
		joined := bytes.Clone(file.BOM)
		for _, line := range file.Lines {
			joined = append(joined, line.Raw...)
		}
		if same, _ := file.Replace(); !bytes.Equal(joined, data) || !bytes.Equal(same, data) {
			t.Fatalf("the lines make %q, and no change makes %q", joined, same)
		}
		plain, _ := Plain(data)
		reader, _ := NewReader(iotest.OneByteReader(bytes.NewReader(data)))
		streamed, _ := io.ReadAll(reader)
		if text := file.Text(); string(plain) != text || string(streamed) != text {
			t.Fatalf("Text %q, Plain %q, NewReader %q", text, plain, streamed)
		}
	})
}

func BenchmarkDecode50000Lines(b *testing.B) {
	data := bytes.Repeat([]byte("\tresult = compute(first, second) // naïve\n"), 50_000)
	for b.Loop() {
		if _, err := Decode(data); err != nil {
			b.Fatal(err)
		}
	}
}
