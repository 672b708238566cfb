//go:build live

package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

const acpPackages = "../../../build/peers/acpx/node_modules"

// validator checks a frame against the official schema's definition for its method. The schema's root would let
// anything pass as an extension.
func validator(t *testing.T) func(*testing.T, frame) {
	data, err := os.ReadFile(acpPackages + "/@agentclientprotocol/sdk/schema/schema.json")
	testkit.Must(t, err)
	var root jsonschema.Schema
	testkit.Must(t, json.Unmarshal(data, &root))
	names := map[[2]any]string{{"", true}: "Error"}
	for name, definition := range root.Defs {
		if method := definition.Extra["x-method"]; method != nil {
			names[[2]any{method, strings.HasSuffix(name, "Response")}] = name
		}
	}
	var mu sync.Mutex
	resolved := map[string]*jsonschema.Resolved{}
	var count atomic.Int32
	t.Cleanup(func() { t.Logf("%d frames were checked", count.Load()) })
	return func(t *testing.T, f frame) {
		name, body := names[[2]any{f.Method, false}], f.Params
		if f.Error != nil {
			name, body = "Error", f.Error
		} else if f.Method == "" {
			name, body = names[[2]any{f.Answers, true}], f.Result
		}
		mu.Lock()
		defer mu.Unlock()
		if resolved[name] == nil {
			resolved[name], err = (&jsonschema.Schema{Ref: "#/$defs/" + name, Defs: maps.Clone(root.Defs)}).Resolve(nil)
			testkit.Must(t, err)
		}
		var value any
		testkit.Must(t, json.Unmarshal(body, &value))
		if count.Add(1); resolved[name].Validate(value) != nil {
			t.Errorf("%s is no %s: %v", body, name, resolved[name].Validate(value))
		}
		if resolved[name].Validate(object{"sessionId": 1, "code": ""}) == nil && f.Result == nil {
			t.Errorf("the definition of %s lets anything pass", name)
		}
	}
}

func TestLiveEveryACPFrameFitsTheSchema(t *testing.T) {
	plain := checkFrame
	t.Cleanup(func() { checkFrame = plain })
	checkFrame = validator(t)
	t.Run("turn", TestACPShowsATurnAndReplaysIt)
	t.Run("permissions", TestACPAsksTheEditor)
	t.Run("MCP", TestACPUsesTheEditorsMCPServers)
	t.Run("errors", TestACPNamesWhatIsWrongAndContinues)
}

func TestLiveAcpxDrivesTheAgent(t *testing.T) {
	c := newCLI(t, modeltest.Read("f.txt"), modeltest.Patch("*** Update File: f.txt", "@@", "-a", "+A"), modeltest.Shell("echo c >> f.txt"), modeltest.Say("All done."),
		modeltest.Shell("rm f.txt"), modeltest.Say("Refused."))
	c.write("a\n")
	check := validator(t)
	programs, _ := filepath.Abs(acpPackages + "/.bin")
	self, _ := os.Executable()
	acpx := func(flags ...string) string {
		command := exec.Command(filepath.Join(programs, "acpx"), append(flags, "--format", "json", "--agent", self+" acp --approve ask", "exec", "Do it.")...)
		command.Dir, command.Env = c.dir, append(c.env, "PATH="+programs+":"+os.Getenv("PATH"), "BOTTEGA_EMBEDDING_MODEL=none")
		out, err := command.Output() // it exits with 5 when it has denied a request
		if err != nil && flags[0] != "--deny-all" {
			t.Fatalf("%v: %s", err, out)
		}
		// It prints both sides' messages, and either side numbers its own requests.
		var unanswered []string
		for line := range strings.Lines(string(out)) {
			var f frame
			testkit.Must(t, json.Unmarshal([]byte(line), &f))
			if last := len(unanswered) - 1; f.Method == "" {
				f.Answers, unanswered = unanswered[last], unanswered[:last]
			} else if f.ID != nil {
				unanswered = append(unanswered, f.Method)
			}
			check(t, f)
		}
		return string(out)
	}
	testkit.Contains(t, acpx("--approve-all"), `"type":"diff"`, "session/request_permission", "done.", `"stopReason":"end_turn"`)
	testkit.Contains(t, acpx("--deny-all"), "reject_once", "Refused.")
	if c.content() != "A\nc\n" {
		t.Errorf("the file holds %q", c.content())
	}
	c.run(0, "review", "reject")
	if c.content() != "a\n" {
		t.Errorf("after a reject the file holds %q", c.content())
	}
}
