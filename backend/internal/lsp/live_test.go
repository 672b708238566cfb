//go:build live

package lsp

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"bottega/backend/internal/config"
)

// comesAndGoes breaks a file from within and through the one that it uses, and fixes it each time.
func comesAndGoes(r *rig, name, broken, used, brokenUsed string) {
	sound, soundUsed := r.shownText(r.ws.Abs(name)), r.shownText(r.ws.Abs(used))
	r.expect(r.errorsIn(name))
	r.expect(r.errorsIn(name))
	r.write(files{name: broken})
	r.expect(r.errorsIn(name), name+":2:", "gone")
	r.write(files{name: sound})
	r.expect(r.errorsIn(name))
	r.write(files{used: brokenUsed})
	r.expect(r.errorsIn(name), name+":2:", "error")
	r.write(files{used: soundUsed})
	r.expect(r.errorsIn(name))
}

func checkTypeScript(r *rig) {
	r.write(files{
		"web/tsconfig.json": `{"compilerOptions": {"strict": true}}`,
		"web/main.ts":       "import { total } from \"./cart\";\ntotal(1);\n",
		"web/cart.ts":       "export function total(net: number) { return net; }\n",
	})
	comesAndGoes(r, "web/main.ts", "export {};\ngone();\n", "web/cart.ts", "export function total(net: string) { return net; }\n")
	r.SetBuffer("web/main.ts", 1, r.shownText(r.ws.Abs("web/main.ts")))
	found, err := r.Definition(r.t.Context(), "web/main.ts", at(2, 2))
	if must(r.t, err); found.Total != 1 || found.List[0].Path != "web/cart.ts" {
		r.t.Errorf("the definition is at %+v", found)
	}
	r.servesCode("web/main.ts", at(2, 1), "web/cart.ts")
	r.SetBuffer("web/main.ts", 2, "export {};\ntotal(1);\n")
	r.expect(r.act("web/main.ts", at(2, 2), at(2, 2), "./cart"), `import { total } from "./cart"`)
	r.SetBuffer("web/main.ts", 3, "import { total } from \"./cart\";\nimport { total as unused } from \"./cart\";\ntotal(1);\n")
	r.expect(r.results(r.Code().OrganizeImports(r.t.Context(), "web/main.ts")), "\"./cart\";\ntotal(1)")
}

func TestLiveTypeScriptOfTheProject(t *testing.T) {
	modules, err := filepath.Abs("../../../frontend/node_modules")
	must(t, err)
	r := newRig(t, files{"web/package.json": "{}"}, nil)
	must(t, os.Symlink(modules, r.ws.Abs("web/node_modules")))
	checkTypeScript(r)
	r.expect(r.state("typescript").Command, "web/node_modules/.bin/tsc --lsp --stdio")
}

func TestLiveTypeScriptLanguageServer(t *testing.T) {
	command := []string{need(t, "typescript-language-server"), "--stdio"}
	checkTypeScript(newRig(t, nil, map[string]config.LanguageServer{"typescript": {Command: command}}))
}

func TestLiveClangd(t *testing.T) {
	need(t, "clangd")
	r := newRig(t, files{"main.c": "#include \"cart.h\"\nint main(void) { return total(1); }\n", "cart.h": "int total(int net);\n", "compile_flags.txt": "-xc\n"}, nil)
	comesAndGoes(r, "main.c", "\nint main(void) { return gone; }\n", "cart.h", "int total(int net, int tax);\n")
	r.servesCode("main.c", at(2, 25), "cart.h")
	r.SetBuffer("main.c", 2, "int main(void) { return 1 }\n")
	r.expect(r.act("main.c", at(1, 26), at(1, 26), "';'"), "return 1; }")
	r.SetBuffer("main.c", 3, "#define ONE 1\nint main(void) { return ONE; }\n")
	r.expect(r.act("main.c", at(2, 26), at(2, 26), "Expand macro"), "return 1;") // by a command
}

func TestLiveRustAnalyzer(t *testing.T) {
	need(t, "rust-analyzer")
	r := newRig(t, files{
		"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", ".gitignore": "target\n",
		"src/main.rs": "mod cart;\nfn main() { let s = String::new(); cart::total(s.clone()); cart::total(s); }\n",
		"src/cart.rs": "pub fn total(_net: String) {}\n",
	}, nil)
	r.waits.cargoStart, r.waits.furtherPush = time.Minute, 2*time.Second
	comesAndGoes(r, "src/main.rs", "\nfn main() { gone(); }\n", "src/cart.rs", "pub fn total(_net: u8) {}\n")
	r.servesCode("src/main.rs", at(2, 42), "src/cart.rs")
	r.SetBuffer("src/main.rs", 2, "mod cart;\nfn main() { total(String::new()); }\n")
	r.expect(r.act("src/main.rs", at(2, 14), at(2, 14), "Import"), "cart::total;")
	r.CloseBuffer("src/main.rs")
	r.write(files{"src/main.rs": "mod cart;\nfn main() { let s = String::new(); cart::total(s); cart::total(s); }\n"})
	r.expect(r.errorsIn("src/main.rs"), "use of moved value") // only cargo finds it
}

func TestLiveRustAnalyzerCallsNothingCleanThatCargoHasNotSeen(t *testing.T) {
	need(t, "rust-analyzer")
	const manifest = "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
	r := newRig(t, files{
		"Cargo.toml": manifest + "[dependencies]\ngone = { path = \"gone\" }\n", ".gitignore": "target\n",
		"src/main.rs": "fn main() {}\n", "src/stray.rs": "pub fn stray() {}\n",
	}, nil)
	r.expect(r.errorsIn("src/main.rs"), "unchecked: cargo cannot check the project", "gone")
	r.write(files{"Cargo.toml": manifest})
	r.eventually("the mended project is clean", func() bool { return r.errorsIn("src/main.rs") == "" })
	r.expect(r.errorsIn("src/stray.rs"), "unchecked: it is not part of a crate")
}
