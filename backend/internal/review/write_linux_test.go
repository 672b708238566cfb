package review

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"bottega/internal/testkit"
)

func TestAWriteIsAllOrNothing(t *testing.T) {
	f := newFixture(t, false, "echo a > a; echo b > b; echo r > readonly; chmod 444 readonly; mkdir d; ln -s d link")
	before := f.tree()
	good := []Edit{f.edit("a", "new"), f.edit("new/folder/c", "c"), {Path: f.Abs("b"), Delete: true}}
	for want, bad := range map[string]Edit{
		ErrChanged.Error():         {Path: f.Abs("readonly"), Before: []byte("stale")},
		"read-only":                f.edit("readonly", "x"),
		"is a folder":              f.edit("d", "x"),
		"twice":                    good[0],
		"where a folder is needed": f.edit("link/through", "x"),
		"too long":                 f.edit(strings.Repeat("x", 300), "x"),
	} {
		f.contains(f.Writer(chat).Write(f.ctx, append(good[:3:3], bad)), want)
		f.equal(f.tree(), before)
		f.wantPending("")
	}
}

func TestASaveDuringAWriteWins(t *testing.T) {
	f := newFixture(t, false, "echo a > a; echo b > b")
	f.reached = func(string) { f.save("b", "mine") }
	err := f.Writer(chat).Write(f.ctx, []Edit{f.edit("a", "new"), f.edit("b", "new")})
	f.equal(errors.Is(err, ErrChanged), true)
	f.equal(f.Run("ls -A; cat a b"), "a\nb\na\nmine")
}

func TestAWriteKeepsWhatElseAFileHas(t *testing.T) {
	f := newFixture(t, false, "echo a | tee a > b; chmod 750 a; ln b twin")
	marked := unix.Setxattr(f.Abs("a"), "user.mark", []byte("kept"), 0) == nil
	_ = os.Chown(f.Abs("a"), 1234, 5678) // only root may
	before := f.Run("stat -c '%a %u %g %h' a b")
	f.write("a", "new")
	f.write("b", "new")
	f.wantFile("twin", "new")
	f.rejectAll()
	f.wantFile("twin", "a\n")
	f.equal(f.Run("stat -c '%a %u %g %h' a b"), before)
	f.equal(errorOf(unix.Getxattr(f.Abs("a"), "user.mark", nil)) == nil, marked)
}

func TestWritesOutsideTheWorkspaceAreReviewed(t *testing.T) {
	f := newFixture(t, true, "")
	outside := filepath.Join(filepath.Dir(f.Root()), "elsewhere", "file")
	f.write(outside, "x")
	f.command("echo y >> " + outside)
	f.wantPending(outside + ":A1")
	f.done(f.Reject(f.ctx, hunk(outside, 1), false))
	f.equal(os.IsNotExist(errorOf(os.Stat(filepath.Dir(outside)))), true)
}

func TestRejectNeverWritesThroughALink(t *testing.T) {
	f := newFixture(t, false, "mkdir d other; echo a > d/a")
	f.command("rm d/a")
	f.Run("rmdir d; ln -s other d")
	f.equal(f.refusals(f.Reject(f.ctx, nil, true)), "d/a:failed")
	f.equal(f.Run("ls -A other; ls -A"), "d\nother")
}

func TestAWriteDoesNotWaitForTheFirstCopy(t *testing.T) {
	f := newFixture(t, false, "echo a > a")
	f.check(f.enter(f.ctx, f.scanning))
	defer f.scanning.leave()
	f.Prepare()
	f.write("a", "new")
	f.wantPending("a:M1")
}

// failWrite checks that a write too large for the disk changes nothing, in a plain file and a hard-linked one.
func (f *fixture) failWrite(want string) {
	f.Run("echo a > a; echo b > b; echo c > c; ln c twin")
	before := f.tree()
	for _, large := range []string{"b", "c"} {
		f.contains(f.Writer(chat).Write(f.ctx, []Edit{f.edit("a", "new"), f.edit(large, strings.Repeat("x", 3<<20))}), want)
		f.equal(f.tree(), before)
		f.wantPending("")
	}
}

// ranApart runs the test again in a process of its own. In that process it reports false.
func ranApart(t *testing.T, attributes *syscall.SysProcAttr) bool {
	const apart = "REVIEW_TEST_APART"
	if os.Getenv(apart) != "" {
		return false
	}
	if attributes != nil {
		testkit.SkipLoudly(t, testkit.Refused(t, "unshare", "--map-root-user", "--mount", "true"))
	}
	test := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	test.Env, test.SysProcAttr = append(os.Environ(), apart+"=1", "GORACE=atexit_sleep_ms=0"), attributes
	if output, err := test.CombinedOutput(); test.ProcessState == nil {
		t.Fatal("this test needs user namespaces, which the system does not allow:", err)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return true
}

// asUser gives a process namespaces of its own, in which it has that id.
func asUser(id int, namespaces uintptr) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | namespaces,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getgid(), Size: 1}},
	}
}

// limitFileSize makes every write of this process past size fail, until lift is called.
func (f *fixture) limitFileSize(size uint64) (lift func()) {
	var usual syscall.Rlimit
	f.check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	f.check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}))
	return func() { f.check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
}

func TestAFailingDiskLeavesFilesWhole(t *testing.T) {
	if ranApart(t, nil) {
		return
	}
	f := newFixture(t, false, "")
	defer f.limitFileSize(2 << 20)()
	f.failWrite("too large")
}

func TestAFullDiskLeavesFilesWhole(t *testing.T) {
	if ranApart(t, asUser(0, syscall.CLONE_NEWNS)) {
		return
	}
	f := newFixture(t, false, "")
	if err := syscall.Mount("tmpfs", f.Root(), "tmpfs", 0, "size=1m"); err != nil {
		t.Fatal("this test needs to mount a small disk in a user namespace:", err)
	}
	defer func() { f.check(syscall.Unmount(f.Root(), syscall.MNT_DETACH)) }()
	f.failWrite("no space left")
}

func TestAFailingStoreLosesNothing(t *testing.T) {
	if ranApart(t, nil) {
		return
	}
	f := newFixture(t, true, "echo a > a; echo b > b")
	command := f.begin("rm")
	f.Run("rm b")
	lift := f.limitFileSize(1 << 10)
	failures := []error{errorOf(command.End()), errorOf(f.BeginCommand(f.ctx, chat, "next", false)), f.Writer(chat).Write(f.ctx, []Edit{f.edit("a", "new")})}
	lift()
	f.equal(slices.Contains(failures, nil), false)
	f.wantPending("b:D1")

	f.reached = func(stage string) {
		if stage == "written" {
			lift = f.limitFileSize(1 << 10)
		}
	}
	err := f.Writer(chat).Write(f.ctx, []Edit{f.edit("a", "new")})
	lift()
	f.check(err)
	f.reached = func(string) {}
	f.wantPending("a:M1 b:D1")
}

func TestNothingChangesUnlessTheOldBytesAreFlushed(t *testing.T) {
	f := twoHunks(t)
	before, log := f.tree(), filepath.Join(f.options.Dir, databaseFile+"-wal")
	// SQLite goes on with the file that it has open.
	f.check(errors.Join(os.Rename(log, log+".moved"), os.Mkdir(log, 0o700)))
	f.contains(f.Writer(chat).Write(f.ctx, []Edit{f.edit("f", "new")}), "cannot write f")
	f.equal(f.refusals(f.Reject(f.ctx, nil, true)), "f:failed")
	f.equal(f.tree(), before)
	f.check(errors.Join(os.Remove(log), os.Rename(log+".moved", log)))
	f.done(f.Reject(f.ctx, nil, true))
	f.wantPending("")
}

func TestADamagedCopyIsNeverWritten(t *testing.T) {
	f := twoHunks(t)
	f.check(errorOf(f.db.Exec(`UPDATE blobs SET data = 'garbage'`)))
	f.equal(f.refusals(f.Reject(f.ctx, nil, true)), "f:failed")
	f.done(f.Accept(f.ctx, nil))
	f.wantFile("f", lines("1 two 3 4 5 six 7"))
}

func TestPermissions(t *testing.T) {
	if os.Getuid() == 0 { // root may do anything, unless it gives up its capabilities
		if ranApart(t, asUser(1000, 0)) {
			return
		}
	}
	eachWay(t, "mkdir fixed closed; echo a | tee fixed/a closed/a > secret; chmod 555 fixed; chmod 0 closed secret", func(f *fixture) {
		defer f.Run("chmod -R u+rwx .")
		f.write("fixed/a", "in place")
		f.contains(f.Writer(chat).Write(f.ctx, []Edit{f.edit("fixed/new", "x")}), "permission denied")
		f.command("true")
		f.contains(f.pending().Warnings, "(closed)")
		f.contains(f.pending().Warnings, "(secret)")
		f.command("chmod 755 closed secret")
		f.command("chmod 0 closed")
		f.wantPending("fixed/a:M1")
		f.rejectAll()
		f.wantFile("fixed/a", "a\n")
	})
}
