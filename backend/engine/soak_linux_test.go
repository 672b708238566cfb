package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"bottega/backend/event"
	"bottega/internal/agenttest"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// holdings are what this process has. Its processes include those that have ended and were never waited for.
// residentKB takes in what lies outside Go's heap, and outsideKB is the part that Go has not mapped: mostly SQLite's.
type holdings struct{ goroutines, descriptors, processes, heapKB, residentKB, outsideKB int }

func currentHoldings() holdings {
	var memory runtime.MemStats
	runtime.GC()
	debug.FreeOSMemory() // the second collection empties the pools
	runtime.ReadMemStats(&memory)
	open, _ := os.ReadDir("/proc/self/fd")
	resident, mappedByGo := residentKB(), int(memory.Sys-memory.HeapReleased)>>10
	return holdings{runtime.NumGoroutine(), len(open), descendants("self"), int(memory.HeapAlloc >> 10), resident, max(resident-mappedByGo, 0)}
}

// residentKB leaves out mapped files, which the system may drop and read again.
func residentKB() (size int) {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(line, &size)
	return size
}

func descendants(pid string) (count int) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			count += 1 + descendants(child)
		}
	}
	return count
}

// settleWithin waits for work that is winding down, and fails if more than limit stays.
func settleWithin(t *testing.T, when string, limit holdings) holdings {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		now := currentHoldings()
		if now.goroutines <= limit.goroutines && now.descriptors <= limit.descriptors && now.processes <= limit.processes &&
			now.heapKB <= limit.heapKB && now.residentKB <= limit.residentKB {
			return now
		}
		if time.Now().After(deadline) {
			var stacks strings.Builder
			_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
			t.Errorf("%s it holds %+v, and may hold %+v\n%s", when, now, limit, &stacks)
			return now
		}
	}
}

// soaker drives a workspace through rounds that use every part.
type soaker struct {
	*rig
	agent         *agenttest.Agent
	rounds, steps int
}

func newSoaker(t *testing.T) *soaker {
	testkit.Program(t, "gopls")
	testkit.Program(t, "mcp-server-everything")
	s := &soaker{rig: newSerialRig(t, event.ApproveAll), agent: agenttest.New(t)}
	s.write("go.mod", "module shop\n\ngo 1.22\n")
	s.write("main.go", "package main\n\nfunc main() {\n\tprintln(price0)\n}\n")
	s.commitAll()
	s.must(s.home.core.CheckTracing())
	s.must(s.home.SetAgent("other", &event.AgentDefinition{Command: s.agent.Command, Args: s.agent.Args}))
	s.must(s.TrustLanguages(true))
	s.must(s.SetMcpServer("", "everything", &event.McpDefinition{Command: "mcp-server-everything"}))
	return s
}

// play runs a turn, and checks that the results of its calls hold these words.
func (s *soaker) play(script []modeltest.Reply, words ...string) (results string) {
	s.t.Helper()
	s.model.Add(script...)
	s.turn(fmt.Sprint("Round ", s.rounds))
	all := s.model.Last().Results()
	results = strings.Join(all[len(all)-min(len(all), callsIn(script)):], "\n")
	if s.expect(results, words...); s.t.Failed() || strings.Contains(results, "Error:") {
		s.t.Fatalf("round %d:\n%s", s.rounds, results)
	}
	return results
}

func callsIn(script []modeltest.Reply) (count int) {
	for _, reply := range script {
		count += len(reply.Calls)
	}
	return count
}

var terminalFileLine = regexp.MustCompile(`Terminal file: (\S+)`)

func (s *soaker) round() {
	type args = modeltest.Args
	old, fresh := fmt.Sprint("price", s.rounds), fmt.Sprint("price", s.rounds+1)
	s.model.Branch("LOOK-AROUND", modeltest.Use("Grep", args{"pattern": fresh}), modeltest.Read("main.go"), modeltest.Say("Found it."))
	s.model.Branch("RUN-THINGS", modeltest.Shell("echo "+fresh+" > made.txt"), modeltest.Shell("cat made.txt"), modeltest.Say("Ran it."))
	s.play([]modeltest.Reply{
		modeltest.Read("main.go").And(modeltest.Use("Glob", args{"glob_pattern": "*.go"})),
		modeltest.Patch("*** Update File: main.go", "@@", "-\tprintln("+old+")", "+\tprintln("+fresh+")"),
		readLints("main.go"),
		modeltest.Use("SemanticSearch", args{"query": "where is " + fresh + " printed"}),
		modeltest.Use("CallMcpTool", args{"server": "everything", "toolName": "echo", "arguments": args{"message": fresh}}),
		modeltest.Task("explore", "LOOK-AROUND").And(modeltest.Task("shell", "RUN-THINGS")),
		modeltest.Shell("seq 2000"),
		modeltest.Use("Delete", args{"path": "made.txt"}),
	}, "undefined: "+fresh, "Echo: "+fresh, "Found it.", "Ran it.", "2000")

	started := s.play([]modeltest.Reply{modeltest.Use("Shell", args{"command": "sleep 600 & cat", "block_until_ms": 0})}, "Terminal file")
	s.play([]modeltest.Reply{modeltest.Use("Delete", args{"path": terminalFileLine.FindStringSubmatch(started)[1]})})
	s.model.Add(modeltest.Reply{Text: "Halfway", Hold: make(chan struct{})})
	s.stopHalfway()
	s.useTerminal()
	_, err := s.Accept(s.t.Context(), nil)
	s.must(err)
	s.forget()
	s.rounds++
}

// forget drops what the test itself has gathered.
func (s *soaker) forget() {
	s.steps += len(s.model.Requests())
	s.model.Forget()
	s.mu.Lock()
	s.events, s.read = nil, 0
	s.mu.Unlock()
}

func (s *soaker) stopHalfway() {
	s.send("Begin, and be stopped")
	s.waitFor(func(e event.Event) bool {
		return e.Type == event.TextDelta && e.Text == "Halfway" || e.Item != nil && e.Item.Text == "Halfway"
	})
	s.Stop(s.chat)
	s.ending()
}

func (s *soaker) useTerminal() {
	tab, err := s.OpenTerminal(80, 24)
	s.must(err)
	s.must(s.TerminalInput(tab.ID, []byte("sleep 600\n")))
	_, err = s.TerminalOutput(s.t.Context(), tab.ID, 0)
	s.must(err)
	s.must(s.CloseTerminal(tab.ID))
}

// runUntil goes on for so many steps in all, with a worktree, hosted agents and a new chat after each so many rounds.
func (s *soaker) runUntil(steps, roundsAChat int) {
	for s.steps < steps {
		s.chat = NewChatID()
		for range roundsAChat {
			s.round()
		}
		s.useWorktree()
		s.useHostedAgent()
	}
	s.closeSpareShells()
}

// closeSpareShells takes away the resting shells, of which there may be any number up to their limit.
func (s *soaker) closeSpareShells() {
	const mostSpare = 16
	spare := s.Terminals()
	if len(spare) > mostSpare {
		s.t.Errorf("%d terminals are open", len(spare))
	}
	for _, tab := range spare {
		s.must(s.CloseTerminal(tab.ID))
	}
}

// soak allows a little for pools of connections and for caches. A leak of one thing a round exceeds that at full size.
func soak(t *testing.T, warmUp, steps, roundsAChat, spareHeapKB, spareResidentKB int) {
	const spareThings = 8
	ignored, before := goleak.IgnoreCurrent(), currentHoldings()
	var warm holdings
	t.Run("open", func(t *testing.T) {
		s := newSoaker(t)
		s.runUntil(warmUp, roundsAChat)
		warm = currentHoldings()
		t.Logf("before: %+v; after %d steps: %+v", before, s.steps, warm)
		s.runUntil(s.steps+steps, roundsAChat)
		limit := holdings{warm.goroutines + spareThings, warm.descriptors + spareThings, warm.processes, warm.heapKB + spareHeapKB, warm.residentKB + spareResidentKB, 0}
		t.Logf("after %d steps: %+v", s.steps, settleWithin(t, "at the end", limit))
	})
	goleak.VerifyNone(t, ignored)
	// The runtime opens its poller's two descriptors when they are first needed, and keeps them.
	limit := holdings{before.goroutines, before.descriptors + 2, before.processes, warm.heapKB, warm.residentKB + spareResidentKB, 0}
	t.Logf("closed: %+v", settleWithin(t, "after Close", limit))
}

// Its caches are still filling, and the race detector's own memory is resident too, so this says little of memory.
func TestAShortSoakLeaksNothing(t *testing.T) { soak(t, 1, 1, 1, 2048, 1<<20) }
