// Package agenttest is a scripted mock agent for tests, which speaks the Agent Client Protocol. Like real agents, it writes straight to disk.
package agenttest

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

//go:embed agent.mjs
var program string

// Step is one thing that the agent does during a prompt.
type Step struct {
	// Say is text for the user, and Flood a number of thoughts.
	Say   string
	Flood int
	// Run, Ask and Detach are shell commands: run at once, after permission, or left running.
	Run, Ask, Detach string
	// Update is sent as a session's update, Request as a tool call to permit, and Line as it is.
	Update, Request map[string]any
	Line            string
	// Hang ignores everything from then on, and Crash exits with this on stderr.
	Hang  bool
	Crash string
}

// Agent has the models small and large, the modes auto, default and plan, and the commands /compact and /audit.
type Agent struct {
	// Command and Args start it.
	Command string
	Args    []string
	t       testing.TB
	dir     string
}

// New makes an agent that says "Done." to each prompt.
func New(t testing.TB) *Agent {
	a := &Agent{Command: testkit.Program(t, "node"), t: t, dir: t.TempDir()}
	a.Args = []string{filepath.Join(a.dir, "agent.mjs")}
	testkit.WriteFile(t, a.Args[0], program)
	a.Next(Step{Say: "Done."})
	return a
}

// Next sets the steps of the next prompt.
func (a *Agent) Next(steps ...Step) {
	data, err := json.Marshal(steps)
	testkit.Must(a.t, err)
	testkit.WriteFile(a.t, filepath.Join(a.dir, "steps"), string(data))
}

// Lock has it refuse prompts until its sign-in has run.
func (a *Agent) Lock() { testkit.WriteFile(a.t, filepath.Join(a.dir, "locked"), "") }

// Forget takes away its ability to load sessions.
func (a *Agent) Forget() { testkit.WriteFile(a.t, filepath.Join(a.dir, "forgetful"), "") }

// PID is that of its latest process, or 0.
func (a *Agent) PID() int {
	data, _ := os.ReadFile(filepath.Join(a.dir, "pid"))
	pid, _ := strconv.Atoi(string(data))
	return pid
}

// Received returns the parameters of each call of a method so far.
func (a *Agent) Received(method string) (params []string) {
	data, _ := os.ReadFile(filepath.Join(a.dir, "log"))
	for line := range strings.Lines(string(data)) {
		var message struct {
			Method string
			Params json.RawMessage
		}
		if json.Unmarshal([]byte(line), &message) == nil && message.Method == method {
			params = append(params, string(message.Params))
		}
	}
	return params
}

// LastPrompt is the parameters of the latest prompt.
func (a *Agent) LastPrompt() string {
	a.t.Helper()
	prompts := a.Received("session/prompt")
	if len(prompts) == 0 {
		a.t.Fatal("the agent was never prompted")
	}
	return prompts[len(prompts)-1]
}
