package notebook

import (
	"regexp"
	"strings"
	"testing"
)

const sample = `{
 "cells": [
  {
   "cell_type": "code",
   "execution_count": 7,
   "id": "c1",
   "metadata": {"tags": ["è<>"]},
   "outputs": [
    {"name": "stdout", "output_type": "stream", "text": ["1\n"]},
    {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}, "metadata": {}, "output_type": "display_data"}
   ],
   "source": [
    "x = \"a\/b\"\n",
    "x"
   ]
  }
 ],
 "metadata": {"scale": 1.0},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

// forms are ways in which programs write the same notebook.
var forms = map[string]func(string) string{
	"Jupyter": func(s string) string { return s },
	"Windows": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"tabs": func(s string) string {
		return regexp.MustCompile(`(?m)^ +`).ReplaceAllStringFunc(s, func(i string) string { return strings.Repeat("\t", len(i)) })
	},
	"one line": func(s string) string {
		return strings.NewReplacer(`": `, `":`, ", ", ",").Replace(regexp.MustCompile(`\n *`).ReplaceAllString(s, ""))
	},
	"ASCII":        strings.NewReplacer("è", `\u00e8`, "😀", `\ud83d\ude00`).Replace,
	"escaped HTML": strings.NewReplacer("<", `\u003c`, ">", `\u003e`).Replace,
}

func parse(t *testing.T, text string) *Notebook {
	t.Helper()
	n, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestCells(t *testing.T) {
	for name, form := range forms {
		text := form(sample)
		n := parse(t, text)
		cell := n.Cells[0]
		if cell.ID != "c1" || cell.Type != Code || cell.Source != "x = \"a/b\"\nx" || text[cell.Start] != '{' || text[cell.End-1] != '}' {
			t.Errorf("%s: got %+v", name, cell)
		}
		if got := n.Output(0); got != "1\n<Figure> [image/png not shown]" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAnEditKeepsTheFilesForm(t *testing.T) {
	want := regexp.MustCompile(`(?s)"outputs": \[.*?\n   \]`).ReplaceAllString(sample, `"outputs": []`)
	want = strings.NewReplacer(": 7", ": null", `    "x"`, `    "y < 😀\n",`+"\n"+`    "z"`).Replace(want)
	for name, form := range forms {
		n := parse(t, form(sample))
		if got, err := n.SetSource(0, "x = \"a/b\"\ny < 😀\nz"); err != nil || string(got) != form(want) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
		if got, _ := n.SetSource(0, n.Cells[0].Source); string(got) != form(sample) {
			t.Errorf("%s: no change gave %s", name, got)
		}
	}
}

func TestAnInsertKeepsTheFilesForm(t *testing.T) {
	const cell = "{\n   \"cell_type\": \"markdown\",\n   \"id\": \"ID\",\n   \"metadata\": {},\n   \"source\": [\n    \"# è\"\n   ]\n  }"
	wants := []string{strings.Replace(sample, "[\n  {", "[\n  "+cell+",\n  {", 1), strings.Replace(sample, "}\n ]", "},\n  "+cell+"\n ]", 1)}
	for name, form := range forms {
		for index, want := range wants {
			got, err := parse(t, form(sample)).Insert(index, Markdown, "# è")
			if id := parse(t, string(got)).Cells[index].ID; err != nil || string(got) != form(strings.Replace(want, "ID", id, 1)) {
				t.Errorf("%s: got %s, %v", name, got, err)
			}
		}
	}
}

func TestOldNotebooksGetNoIDsAndKeepStringSources(t *testing.T) {
	const old = `{"cells": [{"cell_type": "raw", "metadata": {}, "source": "a"}], "nbformat": 4, "nbformat_minor": 2}`
	got, err := parse(t, old).Insert(1, Code, "b\nc")
	want := strings.Replace(old, "}]", `}, {"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": "b\nc"}]`, 1)
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMalformedNotebooks(t *testing.T) {
	for text, want := range map[string]string{
		"{\n<<<<<<< HEAD":                      "invalid at line 2",
		"":                                     "invalid at line 1",
		"[]":                                   "JSON is not a notebook",
		`{"nbformat": 3}`:                      "only 4",
		`{"nbformat": 4, "cells": {}}`:         `no "cells" list`,
		`{"nbformat": 4, "cells": [1]}`:        "cell 0 is malformed",
		strings.Replace(sample, `"x"`, "1", 1): "cell 0 is malformed",
		strings.Replace(sample, `"x"`, "null", 1): "cell 0 is malformed",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
