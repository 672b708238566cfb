package files

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestRanges(t *testing.T) {
	b := newBench(t, `printf 'a\r\nb\r\ncaf\351' > f`)
	for _, c := range []struct {
		offset, limit int
		want          string
	}{
		{0, 0, "1|a\n2|b\n3|café\n"},
		{2, 1, "2|b\n[Shown: lines 2-2 of 3. Continue with offset 3.]\n"},
		{2, 2, "2|b\n3|café\n"},
		{-1, 0, "3|café\n"},
		{-9, 1, "1|a\n[Shown: lines 1-1 of 3. Continue with offset 2.]\n"},
	} {
		if got := b.call("Read", args{"path": "f", "offset": c.offset, "limit": c.limit}); got.Text != c.want {
			t.Errorf("%+v: got %q", c, got.Text)
		}
	}
	b.expect(b.call("Read", args{"path": "f", "offset": 4}), "Error:", "past the end, which is line 3")
	b.expect(b.call("Read", args{"path": "f", "limit": -1}), "Error:", "negative")
}

func TestPagesHoldEveryLineOnce(t *testing.T) {
	b := newBench(t, "seq 20000 > f")
	lines := 0
	for more := true; more; {
		page := b.call("Read", args{"path": "f", "offset": lines + 1}).Text
		for line := range strings.Lines(page) {
			if more = strings.HasSuffix(line, fmt.Sprintf("offset %d.]\n", lines+1)); more {
				break
			}
			if lines++; line != fmt.Sprintf("%d|%[1]d\n", lines) {
				t.Fatalf("line %d is %q", lines, line)
			}
		}
	}
	if lines != 20000 {
		t.Errorf("got %d lines", lines)
	}
}

func TestHugeFilesAndLines(t *testing.T) {
	b := newBench(t, "")
	b.save("f", "first\r\n"+strings.Repeat("é", maxLoaded/2)+"\r\nlast\r\n")
	b.expect(b.read("f"), "1|first\n", "é [line cut: it has 8388608 bytes; Read with offset 2 and limit 1", "3|last\n")
	b.expect(b.call("Read", args{"path": "f", "offset": 2, "limit": 1}), strings.Repeat("é", maxLoneLine/2), "use Shell")
	if got := b.call("Read", args{"path": "f", "offset": -1}); got.Text != "3|last\n" {
		t.Errorf("got %q", got.Text)
	}
}

func TestOddFiles(t *testing.T) {
	b := newBench(t, `mkdir -p src/deep; touch src/main.go empty; mkfifo pipe; printf '\0\1\2' > blob; ln -s loop loop
		echo '%PDF-1.4' > big.pdf; dd if=/dev/null of=big.pdf bs=1048576 seek=51 2>/dev/null`)
	b.expect(b.read("empty"), "empty")
	for path, want := range map[string]string{
		"blob":        "binary file of 3 bytes",
		"pipe":        "is a pipe",
		"/dev/null":   "is a device",
		"src":         "It contains: deep/, main.go",
		"loop":        "loop of symbolic links",
		"big.pdf":     "limit of 50 MB",
		"main.go":     "Did you mean src/main.go?",
		"src/mian.go": "Did you mean src/main.go?",
		"src/main.ts": "Did you mean src/main.go?",
		"other.txt":   "Use Glob",
		"empty/x":     "not a folder",
	} {
		b.expect(b.read(path), "Error:", want)
	}
}

func TestAnImageGoesToTheModel(t *testing.T) {
	b := newBench(t, "")
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 4000, 10)))
	b.save("picture", data.String())
	result := b.read("picture")
	if b.expect(result, "4000x10 pixels, shown at 2000x5"); len(result.Images) != 1 {
		t.Errorf("got %d images", len(result.Images))
	}
}

// pdfOf has a page for each text, and more in its trailer.
func pdfOf(trailer string, texts ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}
	kids := ""
	for _, text := range texts {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		drawing := "BT /F 12 Tf 9 9 Td (" + text + ") Tj ET"
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents %d 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Courier>>>>>>>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(drawing), drawing))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(texts))
	document := "%PDF-1.4\n"
	for i, object := range objects {
		document += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return document + "trailer\n<</Root 1 0 R" + trailer + ">>\n%%EOF\n"
}

func TestPDFs(t *testing.T) {
	b := newBench(t, "")
	b.save("spec.pdf", pdfOf("", "one", "two", "", "four"))
	b.expect(b.call("Read", args{"path": "spec.pdf", "offset": 2, "limit": 2}), "--- Page 2 ---\ntwo\n--- Page 3 ---\n[No text", "pages 2-3 of 4. Continue with offset 4")
}
