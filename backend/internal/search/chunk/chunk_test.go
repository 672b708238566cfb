package chunk

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDefinitionsAreFoundInManyLanguages(t *testing.T) {
	for _, c := range [][3]string{
		{"a.go", "func (s *Set[T]) Add(v T) {", "Set Add"},
		{"a.go", "type Server struct {", "Server"},
		{"a.go", "\tfunc(x int) error {", ""},
		{"a.py", "    async def fetch(self):", "fetch"},
		{"a.py", "\"\"\"\nclass of things\n\"\"\"", ""},
		{"a.rs", "pub(crate) const fn parse<T>(x: T) {", "parse"},
		{"a.rs", "impl<T: Eq> Display for Wrapper<T> {", "Wrapper"},
		{"a.rs", "macro_rules! bail {", "bail"},
		{"a.rb", "  def self.call(env)", "call"},
		{"a.ex", "defmodule Phoenix.Router do", "Phoenix Router"},
		{"a.kt", "suspend fun <T> Flow.collect(x: T) {", "Flow collect"},
		{"a.ts", "export const useThing = async (id: string) => {", "useThing"},
		{"a.ts", "  private resolve<T>(id: string): T {", "resolve"},
		{"a.ts", "  wrap<T extends Widget<any>>(inner: T) {", "wrap"},
		{"a.ts", "  on<F extends (e: Event) => void = Listener>(f: F): this {", "on"},
		{"a.java", "  static <K extends Comparable<K>> Map<K, List<V>> group(List<V> all) {", "group"},
		{"a.cpp", "void Tree<Key, Less<Key>>::insert(Key key) {", "Tree insert"},
		{"a.c", "  while (a < b && c > (d)) {", ""},
		{"a.js", "Reply.prototype.send = function (payload) {", "Reply send"},
		{"a.js", "describe('thing', function () {", ""},
		{"a.js", "  if (ready) {", ""},
		{"a.java", "  public static List<String> names(int count) {", "names"},
		{"a.java", "    return build(first,", ""},
		{"a.cpp", "void Parser::parse(const char* text)", "Parser parse"},
		{"a.c", "static struct node *find_node(int key)", "find_node"},
		{"a.c", "#define MAX_SIZE 10", "MAX_SIZE"},
		{"a.sh", "clean_up() {", "clean_up"},
		{"a.md", "## Getting started\n```\n# comment\n```", "Getting_started"},
	} {
		chunk := Split(c[0], c[1])[0]
		names := chunk.Within
		for _, definition := range chunk.Defines {
			names = append(names, definition.Name)
		}
		if got := strings.Join(names, " "); got != c[2] {
			t.Errorf("%s: %q gave %q, not %q", c[0], c[1], got, c[2])
		}
	}
}

func TestChunksBeginAtDefinitionsWithTheirComments(t *testing.T) {
	body := func(lines int) string { return strings.Repeat("        total = total + compute(something)\n", lines) }
	text := "class Cart:\n    def add(self):\n" + body(20) + "\n    # Sums it up.\n    @cached\n    def total(self):\n" + body(20) + "\n" + body(30) + "\ndef free():\n    pass\n"
	var got string
	for _, c := range Split("cart.py", text) {
		got += fmt.Sprintln(c.Start, c.End, c.Within, c.Defines)
	}
	want := "1 22 [] [{Cart false} {add false}]\n24 46 [Cart] [{total false}]\n48 77 [Cart total] []\n79 80 [] [{free false}]\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEveryLineWithTextIsInOneChunk(t *testing.T) {
	piece := rapid.SampledFrom(append(strings.Split("func|def|pub|impl|struct|const|fn|name|a.b|::|(|)|<|>|[|{|}|=|=>|:|,|*|//|#|#define |\"\"\"|```|é|\xff| | |\t|\n|\n|\n\n", "|"), strings.Repeat("long ", 60)))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 200, 600).Draw(t, "pieces"), "")
		lines, next := strings.Split(text, "\n"), 0
		for _, c := range Split(rapid.SampledFrom([]string{"a.go", "a.py", "a.c", "a.md"}).Draw(t, "name"), text) {
			if strings.TrimSpace(strings.Join(lines[next:c.Start-1], "")) != "" || c.Text != strings.Join(lines[c.Start-1:c.End], "\n") {
				t.Fatalf("lines %d-%d, after %d, are %q", c.Start, c.End, next, c.Text)
			}
			next = c.End
		}
		if rest := strings.TrimSpace(strings.Join(lines[next:], "")); rest != "" {
			t.Fatalf("%q is left over", rest)
		}
	})
}
