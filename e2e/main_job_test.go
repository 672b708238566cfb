//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

const cartBefore = `import { taxRate } from "./tax.js";

/** The price of a cart in cents, with tax. */
export function total(items, country) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return Math.round(sum * (1 + taxRate(country)));
}

export function isEmpty(items) {
  return items.length === 0;
}

export function describe(item) {
  return item.quantity + " x " + item.name;
}

export function cheapest(items) {
  return items.toSorted((a, b) => a.price - b.price)[0];
}

export function shipping(cents) {
  const freeFrom = 5000;
  return cents >= freeFrom ? 0 : 490;
}
`

var shop = files{
	"package.json": `{ "name": "shop", "type": "module" }` + "\n",
	"README.md":    "# Shop\n",
	"src/cart.js":  cartBefore,
	"src/tax.js":   "export const taxRate = (country) => (country === \"IT\" ? 0.22 : 0);\n",
	"test/cart.test.js": `import assert from "node:assert";
import test from "node:test";
import { total } from "../src/cart.js";

test("counts quantities", () => {
  assert.equal(total([{ price: 100, quantity: 3 }], "US"), 300);
});
`,
}

func TestTheMainJob(t *testing.T) {
	p := newBareProject(t, shop,
		modeltest.Say("ready"),
		modeltest.Say("I'll look at how the total is worked out, and at the test that covers it.").
			And(modeltest.Use("Grep", modeltest.Args{"pattern": "total"})).
			And(modeltest.Read("src/cart.js")).And(modeltest.Read("test/cart.test.js")),
		modeltest.Say("`total` adds each price once and ignores the quantity. I'll fix that and run the tests.").And(modeltest.Patch(
			"*** Update File: src/cart.js",
			"@@", "-    sum += item.price;", "+    sum += item.price * item.quantity;",
			"@@", `-  return item.quantity + " x " + item.name;`, "+  return `${item.quantity} × ${item.name}`;",
			"@@", "-  const freeFrom = 5000;", "+  const freeFrom = 7500;",
			"*** Add File: CHANGES.md", "+# Changes", "+", "+- Totals count each item's quantity.",
		)).And(modeltest.Shell("node --test --test-reporter=spec")),
		modeltest.Say("The total now counts quantities, and the test passes.\n\n"+
			"```6:8:src/cart.js\n  for (const item of items) {\n    sum += item.price * item.quantity;\n  }\n```"),
	)
	p.commitAll("fix/cart-total")
	p.setSettings(`{"theme": "dark", "approve": "ask"}`)
	if failing := exec.Command("node", p.dir+"/test/cart.test.js"); failing.Run() == nil {
		t.Fatal("the project's test should fail at first")
	}

	w := p.launch()
	w.click("Other")
	w.fill("Base URL", p.model.URL)
	w.fill("API key", modeltest.Key)
	w.click("Choose")
	w.click(modeltest.Name)
	w.click("Test connection")
	w.see(".welcome", "scripted responded. Saved.", "no keychain")
	w.click("Open Folder")
	p.answerFolderDialog(w, p.dir)
	w.see(".top-bar", "shop", "fix/cart-total")

	w.ask("The cart test fails. Find out why and fix it.")
	w.see("[aria-label=Approval]", "node --test")
	w.click("Run")
	w.see("[role=log]", "Explored 2 files, 1 search", "the test passes")
	w.idle()
	w.see(".xterm-rows", "duration_ms")
	must(t, contains("the command's result", p.model.Last().Results()[4], "pass 1", "Exit code: 0"))
	w.see(".review", "2 files, 4 hunks left", "item.price * item.quantity")
	w.until(`document.querySelector(".diff-line .tok-keyword") && document.querySelector(".diff-line .word")`)
	w.clickOn(".sidebar-tabs [title=Changes]")
	w.clickOn(`.change-list [title="src/cart.js"]`)
	w.screenshot("window")

	w.clickOn(`[data-path="src/cart.js"] [aria-label="Accept hunk 1"]`)
	w.see(".review", "3 hunks left")
	w.seeNo(".diff-line.before", "sum += item.price;")
	w.click("Reject hunk 2")
	w.see(".review", "2 hunks left")
	kept := strings.NewReplacer("item.price;", "item.price * item.quantity;", `item.quantity + " x " + item.name`, "`${item.quantity} × ${item.name}`")
	p.waitForFile("src/cart.js", kept.Replace(cartBefore))

	w.click("New terminal")
	w.see(".xterm-rows", "shop $")
	w.typeText("echo typed-$((6*7)) > note.txt\n")
	p.waitForFile("note.txt", "typed-42\n")
	w.fill("Message", "half a thought")
	w.quit("")

	w = p.launch()
	w.see("[role=log]", "The cart test fails", "the test passes")
	w.see(".review", "2 files, 2 hunks left", "${item.quantity} × ${item.name}")
	w.see("[aria-label=Message]", "half a thought")
}

// answerFolderDialog types a path into the native dialog.
func (p *project) answerFolderDialog(w *window, path string) {
	p.t.Helper()
	xdotool := func(args ...string) (string, error) {
		command := exec.Command("xdotool", args...)
		command.Env = p.env
		out, err := command.Output()
		return strings.TrimSpace(string(out)), err
	}
	var dialog string
	find := func() (err error) {
		dialog, err = xdotool("search", "--onlyvisible", "--name", "^Open Folder$")
		return err
	}
	eventually(p.t, find)
	// The dialog takes keys only once it has loaded, which nothing announces. Lost keys would choose
	// another folder, so what it holds is read back through the clipboard.
	eventually(p.t, func() error {
		_, _ = xdotool("windowfocus", "--sync", dialog, "key", "ctrl+l", "ctrl+a")
		_, _ = xdotool("type", "--delay", "20", path+"/")
		_, _ = xdotool("key", "Delete", "ctrl+a", "ctrl+c", "End")
		var held string
		err := w.eval(&held, `return window.go.app.Bridge.Call("Paste", "[]").then(atob).then(JSON.parse)`)
		if err == nil && held != path+"/" {
			err = fmt.Errorf("the folder dialog holds %q", held)
		}
		return err
	})
	eventually(p.t, func() error {
		if find() != nil {
			return nil
		}
		_, _ = xdotool("key", "Return", "sleep", "1")
		_, _ = xdotool("keyup", "Return") // in case it died as the dialog closed
		return errors.New("the folder dialog is still open")
	})
}
