package patch

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/textfile"
)

const twins = "class A:\n    def go(self):\n        return 1\n\nclass B:\n    def stop(self):\n        return 1\n    def go(self):\n        return 1\n"

func apply(before, hunks string) (Result, error) {
	sections, err := Parse("*** Begin Patch\n*** Update File: f\n" + hunks + "\n*** End Patch\n")
	if err != nil {
		return Result{}, err
	}
	file, err := textfile.Decode([]byte(before))
	if err != nil {
		return Result{}, err
	}
	return Apply(file, sections[0].Hunks)
}

func TestPlacing(t *testing.T) {
	lastTwin := strings.TrimSuffix(twins, "1\n") + "2\n"
	for name, c := range map[string]struct{ before, hunks, after string }{
		"no first @@":                 {"a\nb\n", " a\n-b\n+c", "a\nc\n"},
		"bare blank context":          {"a\n\nb\na\nb\n", " a\n\n-b\n+c", "a\n\nc\na\nb\n"},
		"a last blank that chooses":   {"x\ny\nx\n\n", "-x\n+z\n", "x\ny\nz\n\n"},
		"gaps between hunks":          {"a\nb\nc\n", "\n@@\n-a\n+1\n\n@@\n-c\n+3\n", "1\nb\n3\n"},
		"a gap loosens nothing":       {"x\ny\n  x\n\n", "-x\n+z\n", "z\ny\n  x\n\n"},
		"one anchor on twin hunks":    {"f\nx\nx\n", "@@ f\n-x\n+1\n@@ f\n-x\n+2", "f\n1\n2\n"},
		"stacked anchors":             {twins, "@@ class B:\n@@     def go(self):\n-        return 1\n+        return 2", lastTwin},
		"partial anchors":             {twins, "@@ class B @@\n@@ def go\n-        return 1\n+        return 2", lastTwin},
		"an anchor cuts no word":      {"def gone():\n x\ndef go():\n x\n", "@@ def go\n- x\n+ y", "def gone():\n x\ndef go():\n y\n"},
		"anchor repeated as context":  {"f\nx\nf\nx\n", "@@ f\n f\n-x\n+y", "f\ny\nf\nx\n"},
		"anchor line itself changed":  {"f\nx\n", "@@ f\n-f\n+g", "g\nx\n"},
		"one anchor on two hunks":     {"f\na\nb\n", "@@ f\n-a\n+1\n@@ f\n-b\n+2", "f\n1\n2\n"},
		"shared context":              {"a\nm\nb\n", "-a\n+1\n m\n@@\n m\n-b\n+2", "1\nm\n2\n"},
		"context alone leads the way": {"x\nm\nx\n", " m\n@@\n-x\n+y", "x\nm\ny\n"},
		"additions after the anchor":  {"[a]\nx\n\n[b]\n", "@@ [a]\n+w\n", "[a]\nw\nx\n\n[b]\n"},
		"additions at the end":        {"a\nb", "+z\n@@\n-a\n+1", "1\nb\nz"},
		"additions to an empty file":  {"", "@@ -0,0 +1 @@\n+a", "a\n"},
		"end of file":                 {"x\ny\nx\n\n", "-x\n+z\n*** End of File", "x\ny\nz\n\n"},
		"exact beats loose":           {"x \nx\n  x\n", "-x\n+y", "x \ny\n  x\n"},
		"loose context stays":         {"a\u00a0– “b”  \nold\n", " a - \"b\"\n-old\n+new", "a\u00a0– “b”  \nnew\n"},
		"shift right":                 {"    if x:\n        a\n", " if x:\n-    a\n+    b\n+\n+        c", "    if x:\n        b\n\n            c\n"},
		"shift left":                  {"a\n", "-    a\n+    b\n+      c\n+  d", "b\n  c\nd\n"},
		"spaces for tabs":             {"\ta\n", "-    a\n+    if b {\n+        c\n+    }", "\tif b {\n\t\tc\n\t}\n"},
		"tabs for spaces":             {"f\n    a\n", " f\n-\ta\n+\t\tb", "f\n        b\n"},
		"context without its marker":  {"    a\n", "    a\n+    b", "    a\n    b\n"},
		"unified diff":                {"a\nb", "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+c", "a\nc"},
		"markers as content":          {"*** End Patch\n@@\n", " *** End Patch\n-@@\n+*** Add File: x", "*** End Patch\n*** Add File: x\n"},
		"CRs in the hunk":             {"a\r\n", "-a\r\n+b\r", "b\r\n"},
	} {
		if got, err := apply(c.before, c.hunks); err != nil || string(got.Data) != c.after {
			t.Errorf("%s: got %q, %v", name, got.Data, err)
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	for _, c := range []struct{ before, hunks, want string }{
		{twins, "-        return 1\n+x", "several places, at lines 3, 7, 9"},
		{strings.Repeat("x\n", 99), "-x", "18, 19 and more"},
		{"begin\ntotal = price * count\nend\n", " begin\n-total = cost * count\n end", "2|total = price * count"},
		{strings.Repeat("filler\n", 50) + "total = price * count\n", "-total = cost * count", "51|total = price * count"},
		{"a\nb\n", "-b\n@@\n-a", "hunk 2 matches only at line 1, above the end"},
		{"a\nb\n", "-b\n@@ a\n+c", "hunk 2 has its anchor at line 1"},
		{twins, "@@ class B:\n-        return 1\n@@ class A:\n-        return 1", "hunk 2 matches below its anchor at line 3, above the end"},
		{"a\nb\n", "@@ b\n-a", "above its anchor at line 2"},
		{"a\nb\n", "-a\n*** End of File", "matches only earlier, at line 1"},
		{twins, "@@ class C:\n+x", `anchor "class C:", which is not in the file`},
		{"a\nnew\n", " a\n-old\n+new", "applied already"},
		{"a\nb\n", "@@ -1,0 +2 @@\n+c", "Add the lines around it"},
		{"", "-a", "The file is empty"},
		{"caf\xe9\n", "+€ →", "'→'"},
		{"a\n", "a\n-b", `line 3 of the patch, "a", must start with`},
		{"a\n", " a", "changes nothing"},
	} {
		if _, err := apply(c.before, c.hunks); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v", c.hunks, err)
		}
	}
}

func TestOtherFitsAreNoted(t *testing.T) {
	got, err := apply(twins, "@@ class B:\n-        return 1\n+        return 2\n+        pass")
	if err != nil || got.Line != 7 || got.Added != 2 || got.Removed != 1 || len(got.Notes) != 1 || !strings.Contains(got.Notes[0], "other places: line 9") {
		t.Errorf("got %+v, %v", got, err)
	}
}

const sample = "*** Begin Patch\n*** Add File: a b\n+x\n\n+y\n\n*** Delete File: c\n*** Update File: d\n*** Move to: e\n*** End Patch"

func TestWrappersAreIgnored(t *testing.T) {
	want := []Section{{Action: Add, Path: "a b", Content: "x\n\ny\n"}, {Action: Delete, Path: "c"}, {Action: Update, Path: "d", MoveTo: "e"}}
	for _, text := range []string{
		sample,
		"\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"```diff\n" + sample + "\n```",
		"apply_patch <<'EOF'\n" + sample + "\nEOF\n",
		"  " + strings.ReplaceAll(sample, "\n", "\n  "),
		strings.NewReplacer("Patch", "Patch ", ": c", ":c ").Replace(sample),
		strings.Replace(sample, "*** Delete", "*** End Patch\n*** Begin Patch\n*** Delete", 1),
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestMalformedPatches(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "names no file",
		"*** Begin Patch\n*** End Patch":      "names no file",
		"*** Add File: a\n+x":                 "outside the patch",
		sample + "\n*** Delete File: z":       "outside the patch",
		sample[:len(sample)-14]:               "cut short",
		"*** Begin Patch\n*** Add File:":      "needs a path",
		"*** Begin Patch\n*** Rename: a":      "should be",
		strings.Replace(sample, "+y", "y", 1): `must start with "+"`,
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(sample, "")
	for _, hunks := range []string{"@@ class B\n@@ def go\n-return 1\n+\treturn 2\n*** End of File", " class A:\n+x\n\n@@ -1 +1 @@\n \n-class B:", "@@ class A:\n+é\n@@\n+z"} {
		f.Add("*** Begin Patch\n*** Update File: f\n"+hunks+"\n*** End Patch", twins)
	}
	f.Fuzz(func(t *testing.T, text, before string) {
		sections, err := Parse(text)
		file, notText := textfile.Decode([]byte(before))
		if err != nil || notText != nil {
			return
		}
		for _, section := range sections {
			got, err := Apply(file, section.Hunks)
			if err != nil {
				if strings.Contains(err.Error(), "overlap or are outside") {
					t.Fatal(err)
				}
				continue
			}
			ops := map[byte]int{}
			for _, hunk := range section.Hunks {
				for _, l := range hunk.lines {
					ops[l.op]++
				}
			}
			if got.Added != ops[added] || got.Removed != ops[removed] || !slices.Equal(got.Data[:len(file.BOM)], file.BOM) {
				t.Fatalf("got %+v from %v", got, ops)
			}
		}
	})
}

func BenchmarkApply(b *testing.B) {
	var distinct, many strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&distinct, "\tline %d\n", i)
		if i%10 == 0 {
			fmt.Fprintf(&many, "@@\n-line %d\n+changed\n", i)
		}
	}
	for name, c := range map[string][2]string{
		"one hunk":         {distinct.String(), "-\tline 40000"},
		"5000 loose hunks": {distinct.String(), many.String()},
		"repetitive miss":  {strings.Repeat("a\nb\n", 25_000), strings.Repeat("-a\n-b\n", 5000) + "-b"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = apply(c[0], c[1])
			}
		})
	}
}
