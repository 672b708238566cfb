//go:build live && e2e && linux

package e2e

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

var (
	walkSeed  = flag.Uint64("walk.seed", 1, "the seed of the first random walk")
	walkCount = flag.Uint64("walk.count", 2, "how many walks to take, with consecutive seeds")
	walkSteps = flag.Int("walk.steps", 100, "the steps of each walk")
)

// walk uses the window at random, and knows what its files and drafts must hold.
type walk struct {
	*window
	p      *project
	random *rand.Rand
	// disk is what each file must hold, and accepted what a reject must bring back.
	disk, accepted files
	// drafts are by chat, which is known by its first word. The chat with no message yet is "".
	drafts map[string]*draft
	// notes is what has been typed into notes.txt, saved or not.
	notes string
	words int
}

type draft struct {
	text     string
	comments []string
}

var (
	agentFiles = []string{"a.txt", "b.txt", "c.txt"}
	startLine  = regexp.MustCompile(`.* Bottega \S+ on linux/\w+\n`)
)

func TestLiveRandomWalk(t *testing.T) {
	for seed := *walkSeed; seed < *walkSeed+*walkCount; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			start := files{"a.txt": numbered(), "b.txt": numbered(), "c.txt": numbered(), "notes.txt": ""}
			k := &walk{
				p: newProject(t, start), random: rand.New(rand.NewPCG(seed, 0)),
				disk: start, accepted: maps.Clone(start), drafts: map[string]*draft{},
			}
			k.p.commitAll("main")
			// With no title from the model, a chat is listed by its first words.
			k.p.model.AnswerSideCalls(modeltest.Say(""))
			k.start()
			steps := k.steps()
			for n := range *walkSteps {
				step := steps[k.random.IntN(len(steps))]
				t.Log(n, step.name)
				step.take()
				k.check()
			}
			k.restart()
			k.saveNotes()
			k.check()
			for chat := range k.drafts {
				k.goToChat(chat)
				k.check()
			}
		})
	}
}

func (k *walk) start() {
	k.window = k.p.open()
	k.awaitPopups()
	must(k.t, k.eval(nil, `window.walk = {errors: [], calls: 0};
		const {error} = console;
		console.error = (...parts) => { walk.errors.push(parts.join(" ")); error(...parts) };
		addEventListener("error", ({message}) => message.startsWith("ResizeObserver") || walk.errors.push(message));
		addEventListener("unhandledrejection", ({reason}) => walk.errors.push(String(reason)))`))
	// Reading a terminal waits for its output, and the events never end.
	k.intercept(`const counts = (method) => !/Terminal|Follow/.test(method);
		request = (call) => counts(call.method) && walk.calls++;
		answer = (method, text) => (counts(method) && walk.calls--, text)`)
}

// settle waits until the page has had no call under way for some frames.
func (k *walk) settle() {
	must(k.t, k.eval(nil, `return new Promise((done) => {
		const look = (quiet) => quiet > 3 ? done() : requestAnimationFrame(() => look(walk.calls ? 0 : quiet + 1));
		look(0);
	})`))
}

func (k *walk) has(selector string) (found bool) {
	must(k.t, k.eval(&found, `return [...document.querySelectorAll(arguments[0])].some((e) => e.getClientRects().length)`, selector))
	return found
}

// word is new each time, and no part of another.
func (k *walk) word() string {
	k.words++
	// Were these letters to go astray into review, they would decide hunks.
	return fmt.Sprintf("yn%du", k.words)
}

// chat gives the name and the draft of the chat on screen.
func (k *walk) chat() (string, *draft) {
	title, err := k.text(".chat-bar h2")
	must(k.t, err)
	name, _, _ := strings.Cut(strings.TrimPrefix(title, "New chat"), " ")
	if k.drafts[name] == nil {
		k.drafts[name] = &draft{}
	}
	return name, k.drafts[name]
}

// check closes what a step has opened, and compares the window and the disk with what they must hold.
func (k *walk) check() {
	eventually(k.t, func() error {
		if k.settle(); k.has(".dialog, .menu") {
			k.press("Escape")
			return errors.New("a dialog or a menu does not close")
		}
		return nil
	})
	if !k.has(".chat-side") {
		k.command("toggle-chat")
		k.settle()
	}
	eventually(k.t, func() error { return errors.Join(k.checkDraft(), k.checkDisk()) })
	var logged []string
	must(k.t, k.eval(&logged, "return walk.errors"))
	// The log also has what went wrong before the listeners were there.
	log, err := os.ReadFile(filepath.Join(k.p.home, "bottega", "logs", "bottega.log"))
	must(k.t, err)
	if len(logged) > 0 || len(startLine.ReplaceAll(log, nil)) > 0 {
		k.t.Fatalf("the console has %q, and the log:\n%s", logged, log)
	}
}

func (k *walk) checkDraft() error {
	name, want := k.chat()
	var got struct {
		Text     string
		Comments []string
	}
	must(k.t, k.eval(&got, `return {text: document.querySelector("[aria-label=Message]").value,
		comments: [...document.querySelectorAll(".composer .comment-line .grow")].map((e) => e.textContent)}`))
	if got.Text != want.text || !slices.Equal(got.Comments, want.comments) {
		return fmt.Errorf("the draft of chat %q is %+v, not %+v", name, got, *want)
	}
	return nil
}

func (k *walk) checkDisk() error {
	entries, err := os.ReadDir(k.p.dir)
	for _, entry := range entries {
		if _, known := k.disk[entry.Name()]; !known && entry.Name() != ".git" {
			err = errors.Join(err, fmt.Errorf("nobody asked for %s", entry.Name()))
		}
	}
	for name, want := range k.disk {
		if got, _ := os.ReadFile(filepath.Join(k.p.dir, name)); string(got) != want {
			err = errors.Join(err, fmt.Errorf("%s holds %q, not %q", name, got, want))
		}
	}
	return err
}

// pending are the files with a change to review.
func (k *walk) pending() []string {
	return slices.DeleteFunc(slices.Clone(agentFiles), func(name string) bool { return k.disk[name] == k.accepted[name] })
}

// agentEdit scripts a turn that changes one line in each of two files, and pauses first until hold is closed.
func (k *walk) agentEdit(hold chan struct{}) {
	reply := modeltest.Reply{Text: "Working.", Hold: hold}
	for _, n := range k.random.Perm(len(agentFiles))[:2] {
		name, word := agentFiles[n], k.word()
		lines := strings.SplitAfter(k.disk[name], "\n")
		at := k.random.IntN(6)
		lines[at] = word + "\n"
		k.disk[name] = strings.Join(lines, "")
		reply = reply.And(modeltest.Shell(fmt.Sprintf("sed -i '%ds/.*/%s/' %s", at+1, word, name)))
	}
	k.p.model.Add(reply, modeltest.Say("Finished."))
}
