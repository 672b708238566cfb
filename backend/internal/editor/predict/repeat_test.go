package predict

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// typist edits one file a key at a time.
type typist struct {
	History
	text   string
	cursor int
	others map[string]string
}

func (e *typist) change(c Change) {
	before := e.text
	e.text, e.cursor = before[:c.From]+c.Text+before[c.To:], c.From+len(c.Text)
	e.Note("a.js", before, e.text)
}

// retype replaces what lies between the brackets of marked, such as "f(«old»)", with some text.
func (e *typist) retype(marked, text string) {
	left, rest, _ := strings.Cut(marked, "«")
	old, right, _ := strings.Cut(rest, "»")
	at := strings.Index(e.text, left+old+right) + len(left)
	e.change(Change{at, at + len(old), ""})
	for _, key := range text {
		e.change(Change{e.cursor, e.cursor, string(key)})
	}
}

func (e *typist) next() (Suggestion, bool) {
	return e.Repeats().Next("a.js", e.text, e.cursor, maps.All(e.others))
}

// offered is the suggestion's line as it would become.
func (e *typist) offered() string {
	s, ok := e.next()
	if !ok {
		return ""
	}
	return s.Source[lineStart(s.Source, s.From):s.From] + s.Text + s.Source[s.To:lineEnd(s.Source, s.To)]
}

func TestARepeatedEditIsOfferedAtTheNextPlace(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		edits []string
		want  string
	}{
		"a rename":           {"let total = 0;\ntotal += a;\nsubtotal++;\nshow(total, total);\n", []string{"«total»", "sum", "«total» +=", "sum"}, "show(sum, sum);"},
		"a rename, above":    {"show(oldTotal);\nlet oldTotal = 0;\noldTotal += a;\n", []string{"let «oldTotal»", "sum", "«oldTotal» +=", "sum"}, "show(sum);"},
		"beyond ASCII":       {"größe = 1\ngröße += 2\ngrößer = 3\nf('😀', größe)", []string{"«größe»", "maß", "«größe» +=", "maß"}, "f('😀', maß)"},
		"an added argument":  {"send(a);\nsend(b.c);\nlog(b);\nsend(f(x));\n", []string{"send(a«»", ", ctx", "send(b.c«»", ", ctx"}, "send(f(x), ctx);"},
		"a first argument":   {"send(a);\nsend(b);\nsend(ctx, c);\nsend(d);\n", []string{"send(«»a", "ctx, ", "send(«»b", "ctx, "}, "send(ctx, d);"},
		"a removed argument": {"f(a, true);\nf(b, true);\nf(c, true);\n", []string{"a«, true»", "", "b«, true»", ""}, "f(c);"},
		"a changed call": {"console.log(a);\nconsole.log(b);\nconsole.log(c);\n",
			[]string{"«console.log»(a", "logger.info", "«console.log»(b", "logger.info"}, "logger.info(c);"},
		"one edit is no habit": {"total\ntotal\ntotal\n", []string{"«total»", "sum"}, ""},
		"two unlike edits":     {"total\ntotal\ntotal\n", []string{"«total»", "sum", "«total»", "all"}, ""},
		"an undone edit":       {"total a\ntotal b\ntotal c\n", []string{"«total» a", "sum", "« »c", "  ", "«sum» a", "total", "«total» b", "sum"}, ""},
	} {
		e := typist{text: c.text}
		for edit := range slices.Chunk(c.edits, 2) {
			e.retype(edit[0], edit[1])
		}
		if got := e.offered(); got != c.want {
			t.Errorf("%s: offered %q, want %q", name, got, c.want)
		}
	}
}

func TestAnAddedArgumentIsOfferedInCallsAndNotInTheDeclaration(t *testing.T) {
	for line, isCall := range map[string]bool{
		"func send(m Mail) error {": false, "func (s *Server) send(m Mail) (int, error) {": false, "async def send(m):": false,
		"export function send(m) {": false, "pub fn send(m: Mail) {": false, "static int send(mail *m) {": false, "send(m): void {": false,
		"if send(m) {": true, "if (send(m)) {": true, "} else if send(m) {": true, "return send(m)": true, "func f() { send(m) }": true,
	} {
		e := typist{text: "send(a)\nsend(b)\n" + line + "\nsend(c)\n"}
		e.retype("send(a«»", ", true")
		e.retype("send(b«»", ", true")
		want := "send(c, true)"
		if isCall {
			want = strings.Replace(line, "(m)", "(m, true)", 1)
		}
		if got := e.offered(); got != want {
			t.Errorf("with %q: offered %q, want %q", line, got, want)
		}
	}
}

func TestRepeatsContinueIntoOtherFilesAndADismissedOneStaysAway(t *testing.T) {
	e := typist{text: "loadUser(a);\nloadUser(b);\nloadUser(c);\n", others: map[string]string{"b.js": "x = 1;\nloadUser(d);\n"}}
	e.retype("«loadUser»(a", "fetchUser")
	e.retype("«loadUser»(b", "fetchUser")
	s, _ := e.next()
	e.change(s.Change)
	if s, _ = e.next(); s.Path != "b.js" || e.offered() != "fetchUser(d);" {
		t.Fatalf("offered %q in %q", e.offered(), s.Path)
	}
	if e.Dismiss(s); e.offered() != "" {
		t.Errorf("offered %q again", e.offered())
	}
}

func TestSeveralCursorsAreARepeat(t *testing.T) {
	e := typist{text: "count = 1\nkeep\ncount += 2\nuse(count)\n"}
	e.change(Change{0, len("count = 1\nkeep\ncount"), "s = 1\nkeep\ns"})
	e.change(Change{0, len("s = 1\nkeep\ns"), "size = 1\nkeep\nsize"})
	if e.offered() != "use(size)" {
		t.Errorf("offered %q", e.offered())
	}
}

func TestRandomEditsKeepTheirPlacesAndGiveValidChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "", "\n", "f(", ")", ", ", "é", "ab", " ", "x\ny\n"}
	for range 100 {
		e := typist{text: strings.Repeat("f(ab, é)\n", 5)}
		for range 40 {
			from := random.IntN(len(e.text) + 1)
			e.change(Change{from, min(len(e.text), from+random.IntN(4)), pieces[random.IntN(len(pieces))]})
			for _, edit := range e.edits {
				if edit.At >= 0 && !strings.HasPrefix(e.text[edit.At:], edit.After) {
					t.Fatalf("%+v is not in %q", edit, e.text)
				}
			}
			if s, ok := e.next(); ok && (s.From > s.To || s.Source[s.From:s.To] == s.Text) {
				t.Fatalf("%+v changes nothing", s)
			}
			scene := Scene{Path: "a.js", Text: e.text, Cursor: e.cursor}.WithEdits(e.Edits())
			w, _ := scene.window(false)
			if c, ok := w.rewritten(reply(w.current() + "z")); ok && e.text[:c.From]+c.Text+e.text[c.To:] == e.text || w.sweepPrompt() == "" {
				t.Fatalf("%+v changes nothing in %q", c, e.text)
			}
		}
	}
}

func TestNeighboursAreTheOpenFilesAndThenTheNearest(t *testing.T) {
	got := Neighbours("a/b/c.go", []string{"z/z/open.go"}, []string{"top.go", "a/up.go", "a/b/c.go", "a/b/c.md", "a/b/d.go", "z/z/open.go"})
	if fmt.Sprint(got) != "[z/z/open.go a/b/d.go a/up.go top.go]" {
		t.Error(got)
	}
}
