package regex

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestWhatAPatternFinds(t *testing.T) {
	long := strings.Repeat("a", 2500)
	for _, c := range [][3]string{
		{`\bé\w+`, "caféine éte", "éte"}, {`caf\b.`, "café caf!", "caf!"}, {`(?-u)\w+\b`, "été", "t"}, {`\<b.\>`, "abc bd", "bd"},
		{`\d\s\D`, "٣\u00a0x", "٣\u00a0x"}, {`(?i)[^a]+`, "Aab", "b"}, {`[a-z&&[^aeiou]]+`, "aeschy", "schy"}, {`[\pL--a-z]`, "aß", "ß"},
		{`(?x) a \  b # why`, "a b", "a b"}, {`\u00e9\u{1F600}\x41`, "é😀A", "é😀A"}, {`\p{sc=greek}\P{Uppercase}`, "aαβ", "αβ"},
		{`a{1200,2100}`, long, long[:2100]}, {`a{2400,}`, long, long}, {`a++b`, "aab", "aab"}, {`(?U)a+`, "aa", "a"},
		{`[--]+`, "a--", "--"}, {`[^--a]`, "-a.", "."}, {`[]-a]+`, "^]-a", "]-a"},
		{`[]a-]+`, "x]-a", "]-a"}, {`[[]x`, "[x", "[x"}, {`any{}`, "any{}", "any{}"}, {`[\w-.]+`, " a-b.", "a-b."}, {`\/\"`, `/"`, `/"`},
	} {
		r, err := Compile(c[0], "")
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if found := r.Find([]byte(c[1]), 1); len(found) != 1 || c[1][found[0][0]:found[0][1]] != c[2] {
			t.Errorf("%s: got %v", c[0], found)
		}
	}
}

func TestABadPatternIsExplained(t *testing.T) {
	for pattern, want := range map[string]string{
		"(a": "missing closing )", "a)": "unexpected )", "[a": "missing closing ]", "[a-": "backslash", "*a": "nothing comes before *", `a\`: "ends in a backslash",
		"a(?!b)": "Look-around", `(a)\1`: "backreferences", `\p{Emoji}`: "a range such as", `\h`: `\h is not supported`, "[z-a]": "out of order",
		"a{3,2}": "minimum first", "(?z)": "flags", `\xZZ`: "number of a character", "[[:]": "", "(a{999}){999}": "smaller counts",
	} {
		if _, err := Compile(pattern, ""); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

func TestTheMachineAgreesWithRegexpOnASCII(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(most int, parts ...string) (text string) {
		for range random.IntN(most) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 2000 {
		pattern := draw(4, "a", "(?i:b)", ".", "(?s:.)", "(a|ab)", "(b*)", "a+?", "(a)?", "[^a]", `\B`, "^", "$", "|") + `\b` + draw(2, "a*", "|(b)", " ")
		text := []byte(draw(9, "a", "b", "B", " ", "\n"))
		r, err := Compile(pattern, "")
		if err != nil {
			t.Fatal(err)
		}
		if got, want := findAll(r.program, 2*len(r.Groups()), text, -1), r.Find(text, -1); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s in %q: got %v, want %v", pattern, text, got, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`(?ix)[[:^alpha:]\pL&&[^a-z]]{2,}?\b(?<n>\x{41})`)
	f.Fuzz(func(_ *testing.T, pattern string) {
		if r, err := Compile(pattern, ""); err == nil {
			r.Find([]byte("é a"), -1)
		}
	})
}
