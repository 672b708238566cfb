package predict

import (
	"strings"
	"testing"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fim"
)

func reply(text string) fim.Reply { return fim.Reply{Text: text} }

func sceneAt(marked string) Scene {
	return Scene{Path: "a.js", Text: strings.Replace(marked, "‸", "", 1), Cursor: strings.Index(marked, "‸")}
}

func TestAFillLeavesOutWhatAlreadyFollows(t *testing.T) {
	for _, c := range []struct {
		text  string
		reply fim.Reply
		want  string
	}{
		{"f(‸);\n", reply("a, b);"), "a, b"},
		{"f(‸)\n", reply("g(a)"), "g(a)"},
		{"if (a) {\n  ‸\n}\n", reply("go();\r\n}\r\nmore();"), "go();"},
		{"a = ‸\n}\n", reply("{\n  b,\n}"), "{\n  b,\n}"},
		{"‸\nnext();\n", reply("next();"), ""},
		{"a‸", fim.Reply{Text: "b\nhalf of a li", Cut: true}, "b"},
		{"a‸", reply("b<|im_end|>"), ""},
		{"a‸", reply(" \n"), ""},
	} {
		if change, ok := sceneAt(c.text).filled(c.reply); ok != (c.want != "") || ok && change.Text != c.want {
			t.Errorf("%q with %q gave %q, %v", c.text, c.reply.Text, change.Text, ok)
		}
	}
	if _, ok := sceneAt("f(‸name)").gap(); ok {
		t.Error("asked in the middle of a line")
	}
}

func TestThePrefixOnlyGrowsAsTheUserTypes(t *testing.T) {
	above := strings.Repeat("some line of code;\n", 500)
	first, _ := sceneAt(above + "a‸\n" + above).gap()
	later, _ := sceneAt(above + "a = many + more + keys‸\n" + above).gap()
	if !strings.HasPrefix(later.Prefix, first.Prefix) || !strings.HasPrefix(first.Prefix, "some") || len(later.Prefix) > maxPrefix || len(later.Suffix) > maxSuffix {
		t.Errorf("the prefixes have %d and %d bytes, and the suffix %d", len(first.Prefix), len(later.Prefix), len(later.Suffix))
	}
}

func TestARewriteIsItsDifference(t *testing.T) {
	scene := sceneAt("let sum‸ = 0;\nshow(total);\n").WithEdits([]Edit{{"b.js", "x\n", "y\n", 0}, {"a.js", "let total = 0;\n", "let sum = 0;\n", 0}})
	scene.Files = []fim.File{{Name: "c.js", Text: "'<|file_sep|>'\n"}}
	w, _ := scene.window(false)
	const want = "<|file_sep|>c.js\n'< |file_sep|>'\n<|file_sep|>b.js.diff\noriginal:\nx\nupdated:\ny\n" +
		"<|file_sep|>original/a.js\nlet total = 0;\nshow(total);\n<|file_sep|>current/a.js\nlet sum = 0;\nshow(total);\n<|file_sep|>updated/a.js\n"
	if w.sweepPrompt() != want {
		t.Errorf("the prompt is %q", w.sweepPrompt())
	}
	for text, want := range map[string]Change{
		"let sum = 0;\nshow(totals);\n":  {18, 23, "totals"},
		"let summary = 0;\nshow(total);": {7, 7, "mary"},
		"let total = 0;\nshow(total);\n": {},
		"let sum = 0;\nshow(total);\n\n": {},
		"let":                            {},
	} {
		rewrittenByChat, _ := w.rewrittenByChat(llm.Message{Text: "```js\n" + text + "\n```\n"})
		if got, _ := w.rewritten(reply(text)); got != want || rewrittenByChat != want {
			t.Errorf("%q gave %+v and %+v", text, got, rewrittenByChat)
		}
	}
	if _, ok := w.rewrittenByChat(llm.Message{Text: "I cannot tell what you would like to do next."}); ok {
		t.Error("took prose for code")
	}
}
