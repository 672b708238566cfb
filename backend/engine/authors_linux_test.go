package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// authors gives words such as "a.txt<touch a.txt", with "?" for the command where the author is unknown.
func (r *rig) authors() string {
	pending, err := r.Pending(r.t.Context())
	r.must(err)
	var words []string
	for _, file := range pending.Files {
		if file.Unknown {
			words = append(words, file.Path+"<?")
		} else {
			words = append(words, file.Path+"<"+strings.Fields(file.Sources[0].Text + " edit")[0])
		}
	}
	return strings.Join(words, " ")
}

func (r *rig) wantAuthors(want string) {
	r.t.Helper()
	if got := r.authors(); got != want {
		r.t.Fatalf("pending: %s\nwant:    %s", got, want)
	}
}

func TestAJobsWritesStayWithItsCommand(t *testing.T) {
	for _, approve := range []event.Approve{event.ApproveAuto, event.ApproveAll} {
		t.Run(string(approve), func(t *testing.T) {
			if approve == event.ApproveAuto {
				testkit.NeedsSandbox(t)
			}
			const await = `until [ -e %s ]; do sleep .02; done`
			r := newRig(t, approve,
				modeltest.Shell("(: ; "+fmt.Sprintf(await, "go")+"; touch by-job) &"),
				modeltest.Shell("sh daemon.sh"),
				modeltest.Shell("touch go; "+fmt.Sprintf(await, "by-job")+"; "+fmt.Sprintf(await, "by-daemon")))
			r.write("daemon.sh", "setsid sh -c '"+fmt.Sprintf(await, "go")+"; touch by-daemon' &")
			r.turn("Go.")
			r.write("mine", "")
			r.wantAuthors("by-daemon<sh by-job<(: go<touch")
		})
	}
}

func TestOnlyWhatNeedsPrivilegesRunsUntraced(t *testing.T) {
	const show = "grep NoNewPrivs /proc/self/status; echo $KEPT"
	if own := testkit.Sh(t, "/", show); strings.Contains(own, "1") {
		t.Skip("this process cannot gain privileges either")
	}
	r := newRig(t, event.ApproveAll,
		modeltest.Shell("export KEPT=kept; cp /bin/true tool; chmod u+s tool; ./tool; "+show),
		modeltest.Use("Shell", modeltest.Args{"command": "./tool; " + show, "required_permissions": []string{"privileged"}}),
		modeltest.Shell("false && sudo true; "+show),
		modeltest.Shell("echo sudo; "+show))
	r.turn("Go.")
	results := r.model.Last().Results()
	r.expect(results[0], "NoNewPrivs:", "1\nkept", "set-uid program", "tool", `["privileged"]`)
	r.expect(results[1], "0\nkept")
	r.expect(results[2], "0\nkept")
	r.expect(results[3], "1\nkept")
}

func TestWithTracingOffASaveBesideAServerIsOfUnknownAuthor(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Use("Shell", modeltest.Args{"command": "sleep 100", "block_until_ms": 1}), modeltest.Say("It only reads."),
		modeltest.Use("Shell", modeltest.Args{"command": "sh -c 'sleep 100'", "block_until_ms": 1}))
	r.must(r.home.SetTraceWrites(false))
	r.expect(r.home.core.CheckTracing().Error(), "trace_writes is off")
	r.turn("Wait.")
	r.write("first", "")
	r.wantAuthors("")
	r.turn("Serve.")
	r.write("second", "")
	r.wantAuthors("second<?")
}

func TestTheModelIsNotifiedOfOthersChangesToItsFilesOnce(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Read("a").And(modeltest.Read("b")).And(modeltest.Read("c")).And(modeltest.Read("d")), modeltest.Shell("echo own >> c"))
	testkit.Sh(t, r.dir, "echo 1 | tee a b c > d")
	r.turn("Read.")
	first := r.chat
	r.chat = NewChatID()
	r.model.Add(modeltest.Shell("echo other >> b"))
	r.turn("Change b.")
	r.chat = first
	testkit.Sh(t, r.dir, "echo mine >> a; rm d")
	r.turn("Go on.")
	r.turn("And on.")
	told := r.model.Last().From("user")
	for notice, times := range map[string]int{"The user changed a ": 1, "Another chat changed b ": 1, "changed c ": 0, "The user deleted or moved d.": 1} {
		if strings.Count(told, notice) != times {
			t.Errorf("%q is not there %d times: %s", notice, times, told)
		}
	}
}

func TestTheApprovalOfACommitShowsItsDiff(t *testing.T) {
	r := newRig(t, event.ApproveAsk, modeltest.Shell("git commit -m staged"), modeltest.Shell("git add . && git commit -m all"), modeltest.Shell("touch commit"))
	testkit.Sh(t, r.dir, "git init -q; echo 1 | tee a > b; git add .; git -c user.name=A -c user.email=a@example.com commit -qm one; echo staged > a; git add a; echo unstaged > b; echo new > c")
	r.send("Commit.")
	for _, want := range []string{"+staged", "+staged +unstaged +new", ""} {
		item := r.callIs(event.CallWaiting)
		var added []string
		for line := range strings.Lines(item.Tool.Approval.Diff) {
			if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++") {
				added = append(added, strings.TrimSpace(line))
			}
		}
		if got := strings.Join(added, " "); got != want {
			t.Errorf("%s shows %q", item.Tool.View.Subject, got)
		}
		r.must(r.Answer(r.chat, item.ID, false, ""))
	}
	r.ending()
}

func TestUndoingADeleteOrADiscardBringsThePendingStateBack(t *testing.T) {
	r, ctx := newRig(t, event.ApproveAll, modeltest.Shell("sed -i s/1/agent/ a"), modeltest.Patch("*** Add File: new", "+new")), t.Context()
	testkit.Sh(t, r.dir, "git init -q; seq 3 > a; git add .; git -c user.name=A -c user.email=a@example.com commit -qm one")
	r.turn("Go.")
	deleted, err := r.DeleteEntry(ctx, "new")
	r.must(err)
	_, err = r.Git().Discard(ctx, nil)
	r.must(err)
	r.wantAuthors("")
	r.must(r.RestoreEntry(ctx, deleted.ID))
	_, err = r.Git().UndoDiscard(ctx, false)
	r.must(err)
	r.wantAuthors("a<sed new<edit")
}

func TestPendingChangesAreFoundFromASubfolderAndAfterAMove(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("mkdir sub; echo new > sub/a"))
	r.turn("Go.")
	r.must(r.Close())
	root, copied, moved := r.core.Main.Files().Root(), filepath.Join(t.TempDir(), "copied"), filepath.Join(t.TempDir(), "moved")
	open := func(dir string) {
		r.dir = dir
		r.Workspace = r.openAgain(Options{})
	}
	open(filepath.Join(root, "sub"))
	r.expect(fmt.Sprint(r.PendingElsewhere()), root+" has 1 pending file")

	r.must(os.CopyFS(copied, os.DirFS(root)))
	r.must(os.Rename(root, moved))
	open(copied)
	r.expect(fmt.Sprint(r.PendingElsewhere()), "seems to have been moved from "+root)
	r.wantAuthors("")
	open(moved)
	r.wantAuthors("sub/a<mkdir")
}

func TestAWriteThroughAFileThatAnEarlierCommandLeftOpenIsReviewed(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("exec 3>> a 4<> b"), modeltest.Shell("true"), modeltest.Shell("echo agent >&3"), modeltest.Shell("printf agent >&4; exec 3>&- 4>&-"))
	testkit.Sh(t, r.dir, "echo original | tee a > b")
	r.turn("Go.")
	r.wantAuthors("a<? b<?")
	_, err := r.Reject(t.Context(), nil, true)
	if r.must(err); r.content("a")+r.content("b") != "original\noriginal\n" {
		t.Fatalf("a reject left %q and %q", r.content("a"), r.content("b"))
	}
	r.model.Add(modeltest.Shell("echo agent >> a"))
	r.turn("Again.")
	r.wantAuthors("a<echo")
}
