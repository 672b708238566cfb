package engine

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func (r *rig) inRepository(script string) {
	r.t.Helper()
	testkit.Sh(r.t, r.dir, "git init -q; git config user.name Ada; git config user.email ada@example.com; "+script)
}

func TestADraftSeesTheStagedChangesButNoHiddenFile(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("```text\nfix: count quantities\n```"))
	r.inRepository(`echo private >.cursorignore; seq -f 'hush %g' 9 >private; echo 1 >conf; git add -A; git commit -qm 'feat: add a cart'
		rm conf; mkdir conf; echo KEY=hush >conf/.env; git mv private public; echo 'hush too' >>public; echo TOKEN=hush >.env; echo 'staged line' >z.go; seq 50000 >big.lock; git add -A; echo 'unstaged line' >>z.go`)
	message, err := r.DraftCommitMessage(t.Context(), r.chat, "my start")
	if err != nil || message != "fix: count quantities" {
		t.Fatalf("%q, %v", message, err)
	}
	sent := r.model.Last().From("user")
	r.expect(sent, "feat: add a cart", "my start", "+staged line", "[cut]", "and 4 more")
	if strings.Contains(sent, "hush") || strings.Contains(sent, "unstaged line") || len(sent) > 40_000 {
		t.Errorf("%d bytes were sent: %.2000s", len(sent), sent)
	}
}

func TestTheWindowIsNotifiedOfGitAndOfTheSettingsFile(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.inRepository("touch a")
	r.core.Main.Watcher().Sync(t.Context())
	r.inRepository("git add a")
	r.waitFor(func(e event.Event) bool { return e.Type == event.GitChanged })
	r.must(os.WriteFile(r.home.Settings().File, []byte(`{"theme": "light"}`), 0o600))
	r.waitFor(func(e event.Event) bool { return e.Type == event.SettingsChanged })
}

func TestAFolderHasOneWindow(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	first, err := r.home.Claim(r.dir, nil, true)
	r.must(err)
	knocked := make(chan struct{}, 8)
	r.OnKnock(func() { knocked <- struct{}{} })
	r.core.Main.Watcher().Sync(t.Context())
	if again, err := r.home.Claim(r.dir+"/.", first, true); err != nil || again != first {
		t.Errorf("its own window: %v", err)
	}
	if _, err := r.home.Claim(r.dir, nil, true); err == nil || !strings.Contains(err.Error(), "open in another window") {
		t.Fatalf("a second window: %v", err)
	}
	<-knocked
	first.Release()
	second, err := r.home.Claim(r.dir, nil, true)
	r.must(err)
	second.Release()
}

func TestAWindowWaitsForOneThatIsClosing(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	synctest.Test(t, func(t *testing.T) {
		first, err := r.home.Claim(r.dir, nil, true)
		testkit.Must(t, err)
		go func() {
			_ = first.ReleaseAfter(func() error {
				time.Sleep(10 * time.Second) // on the test's own clock
				return nil
			})
		}()
		synctest.Wait()
		second, err := r.home.Claim(r.dir, nil, true)
		testkit.Must(t, err)
		second.Release()
	})
}
