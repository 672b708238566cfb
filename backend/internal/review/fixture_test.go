package review

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace/watch"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

const chat = "chat"

func TestMain(m *testing.M) {
	if stage := os.Getenv(victimStage); stage != "" {
		beVictim(stage)
	}
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "8")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// fixture is a workspace under review. Its Run is the user's shell, and its command the agent's.
type fixture struct {
	*workspacetest.Folder
	*Review
	t       testing.TB
	ctx     context.Context
	options Options
	traced  bool
}

func newFixture(t testing.TB, watched bool, setUp string) *fixture {
	folder := workspacetest.New(t)
	folder.Run(setUp)
	f := &fixture{Folder: folder, t: t, ctx: t.Context(), options: Options{Workspace: folder.Workspace, Dir: t.TempDir()}}
	if watched {
		f.options.Watcher = watch.New(folder.Workspace, t.TempDir())
		t.Cleanup(f.options.Watcher.Close)
	}
	f.seedDatabase()
	f.reopen()
	t.Cleanup(func() { f.check(f.Close()) })
	return f
}

// emptyDatabase is made once, since that takes longer than most tests do.
var emptyDatabase []byte

func (f *fixture) seedDatabase() {
	path := filepath.Join(f.options.Dir, databaseFile)
	if emptyDatabase != nil {
		f.check(os.WriteFile(path, emptyDatabase, 0o600))
		return
	}
	db, err := store.Open(path, migrations)
	f.check(err)
	f.check(db.Close())
	emptyDatabase, err = os.ReadFile(path)
	f.check(err)
}

// everyWay is set by the live test. Without it, the cases of a table take turns at being watched and scanned.
var everyWay bool

// eachWay runs a test as on Linux, with a watcher and without, and as where there is no trace.
func eachWay(t *testing.T, setUp string, test func(*fixture)) {
	eachTracedWay(t, setUp, test)
	t.Run("untraced", func(t *testing.T) { test(newFixture(t, false, setUp)) })
}

func eachTracedWay(t *testing.T, setUp string, test func(*fixture)) {
	for name, watched := range map[string]bool{"watched": true, "scanned": false} {
		if inTable := strings.Contains(t.Name(), "/"); inTable && !everyWay && watched == (len(t.Name())%2 == 0) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS != "linux" {
				t.Skip("commands are traced on Linux only")
			}
			f := newFixture(t, watched, setUp)
			f.traced = true
			test(f)
		})
	}
}

func (f *fixture) check(err error) {
	f.t.Helper()
	testkit.Must(f.t, err)
}

func (f *fixture) reopen() {
	if f.Review != nil {
		f.check(f.Close())
	}
	var err error
	f.Review, err = Open(f.options)
	f.check(err)
	f.quick = time.Hour // so that no test depends on the machine's speed
}

// second opens the same review as another process would.
func (f *fixture) second() *fixture {
	other := &fixture{Folder: f.Folder, t: f.t, ctx: f.ctx, options: Options{Workspace: f.Workspace, Dir: f.options.Dir}}
	other.reopen()
	f.t.Cleanup(func() { other.check(other.Close()) })
	return other
}

func (f *fixture) begin(text string) *Command {
	f.t.Helper()
	command, err := f.BeginCommand(f.ctx, chat, text, f.traced)
	f.check(err)
	return command
}

func (f *fixture) end(command *Command) []event.FileLink {
	f.t.Helper()
	changes, err := command.End()
	f.check(err)
	return changes.Files
}

func (f *fixture) command(script string) []event.FileLink {
	f.t.Helper()
	command := f.begin(script)
	f.within(command, script)
	return f.end(command)
}

// within runs a script as part of a command.
func (f *fixture) within(command *Command, script string) {
	f.t.Helper()
	var output strings.Builder
	shell := exec.Command("sh", "-ec", "umask 022\n"+script)
	shell.Dir, shell.Stderr = f.Root(), &output
	if command.recorder == nil {
		f.check(shell.Start())
	} else {
		f.check(writetrace.Start(shell, command.Observe))
	}
	if err := shell.Wait(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, &output)
	}
}

// edit gives the Edit that makes a file hold text.
func (f *fixture) edit(path, text string) Edit {
	before, err := os.ReadFile(f.Abs(path))
	return Edit{Path: f.Abs(path), Create: err != nil, Before: before, After: []byte(text)}
}

func (f *fixture) write(path, text string) {
	f.t.Helper()
	f.check(f.Writer(chat).Write(f.ctx, []Edit{f.edit(path, text)}))
}

func (f *fixture) checkpoint() int64 {
	id, err := f.Checkpoint(chat)
	f.check(err)
	return id
}

func (f *fixture) pending() reviewapi.Review {
	f.t.Helper()
	review, err := f.Pending(f.ctx, reviewapi.Scope{})
	f.check(err)
	return review
}

func (f *fixture) diffOf(path string) reviewapi.FileDiff {
	f.t.Helper()
	diff, err := f.Diff(f.ctx, path, reviewapi.Scope{})
	f.check(err)
	return diff
}

func (f *fixture) equal(got, want any) {
	f.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Fatalf("got  %q\nwant %q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (f *fixture) contains(got any, want string) {
	f.t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		f.t.Fatalf("%q does not mention %q", fmt.Sprint(got), want)
	}
}

// wantPending takes words such as "a.txt:M2!": the path, the status, the hunks, and whether any is
// mixed ("!") or of unknown author ("?").
func (f *fixture) wantPending(want string) {
	f.t.Helper()
	var words []string
	for _, file := range f.pending().Files {
		word := fmt.Sprintf("%s:%s%d", file.Path, strings.ToUpper(string(file.Status[:1])), file.Hunks)
		if file.Unknown {
			word += "?"
		} else if file.Mixed {
			word += "!"
		}
		words = append(words, word)
	}
	f.equal(strings.Join(words, " "), want)
}

// lines makes a text with each word on a line.
func lines(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }

func (f *fixture) wantFile(path, want string) {
	f.t.Helper()
	got, err := os.ReadFile(f.Abs(path))
	f.check(err)
	f.equal(string(got), want)
}

// save is the user's editor.
func (f *fixture) save(path, text string) { f.check(os.WriteFile(f.Abs(path), []byte(text), 0o644)) }

// tree describes every name, type, permission, link and content outside .git.
func (f *fixture) tree() string {
	return f.Run(`export LC_ALL=C; find . -name .git -prune -o -printf '%p %y %m %l\n' -type f -exec cksum {} + | sort`)
}

// refusals gives words such as "a.txt:conflict" for the result of a decision.
func (f *fixture) refusals(decided reviewapi.Decided, err error) string {
	f.t.Helper()
	f.check(err)
	var words []string
	for _, refusal := range decided.Refused {
		words = append(words, refusal.Path+":"+string(refusal.Reason))
	}
	return strings.Join(words, " ")
}

// done checks that a decision refused nothing.
func (f *fixture) done(decided reviewapi.Decided, err error) {
	f.t.Helper()
	f.check(err)
	f.equal(decided.Refused, "[]")
}

func (f *fixture) rejectAll() {
	f.t.Helper()
	f.done(f.Reject(f.ctx, nil, false))
	f.wantPending("")
}

func hunk(path string, number int) []reviewapi.Target {
	return []reviewapi.Target{{Path: path, Hunk: number}}
}

func errorOf[T any](_ T, err error) error { return err }
