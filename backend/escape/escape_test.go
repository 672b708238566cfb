package escape

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"src/café ☕ 👩‍💻.go":     "src/café ☕ 👩‍💻.go",
		`C:\work\a.txt`:         `C:\work\a.txt`,
		"a\nmodified\tb\r":      `a\nmodified\tb\r`,
		"\x1b[2J\u009b\x7f":     `\x1b[2J\u009b\x7f`,
		"a\u2028b\u202etxt.exe": `a\u2028b\u202etxt.exe`,
		"caf\xe9":               `caf\xe9`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestTags(t *testing.T) {
	got := Tags("<rule>a</rule> < / RULE_2 > <b> 1 < 2 <", "rule")
	if want := "&lt;rule>a&lt;/rule> &lt; / RULE_2 > <b> 1 < 2 <"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
