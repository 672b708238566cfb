package textfile

import (
	"strings"
	"testing"
)

func TestAMovedLineKeepsItsStrayBytes(t *testing.T) {
	file, err := Decode([]byte("é\na\xffb\né\n"))
	if err != nil {
		t.Fatal(err)
	}
	moveDown := func(text string) ([]byte, error) {
		return file.Replace(Change{Start: 1, End: 2}, Change{Start: 3, End: 3, Lines: []string{text}})
	}
	if data, err := moveDown("a\ufffdb"); string(data) != "é\né\na\xffb\n" {
		t.Errorf("%q, %v", data, err)
	}
	if data, err := moveDown("\ta\ufffdb"); err == nil || !strings.Contains(err.Error(), "line 2 contains") {
		t.Errorf("moved and indented: %q, %v", data, err)
	}
}
