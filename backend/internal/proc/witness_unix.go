//go:build linux || darwin

package proc

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// postSuffix names the file that a witness keeps locked for as long as it lives.
const postSuffix = ".witness"

// exitPipe is a pipe that we and every watchdog hold open, so that it ends when the last of us has.
var exitPipe struct {
	mu          sync.Mutex
	users       int
	read, write *os.File
}

// joinExitPipe returns nil files where no pipe can be had. The caller must call leave.
func joinExitPipe() (read, write *os.File, leave func()) {
	exitPipe.mu.Lock()
	defer exitPipe.mu.Unlock()
	if exitPipe.users++; exitPipe.users == 1 {
		exitPipe.read, exitPipe.write, _ = os.Pipe()
	}
	return exitPipe.read, exitPipe.write, sync.OnceFunc(func() {
		exitPipe.mu.Lock()
		defer exitPipe.mu.Unlock()
		if exitPipe.users--; exitPipe.users == 0 {
			_, _ = exitPipe.read.Close(), exitPipe.write.Close()
		}
	})
}

// Witness starts a small process that, if we die, writes a line to the file at path once all our families have been killed.
// The file's time then shows when that happened. The caller must call dismiss.
func Witness(path string) (dismiss func()) {
	read, _, leave := joinExitPipe()
	witness := helper("bottega-witness", `read _; [ -f "$1" ] && echo > "$1"`, path)
	if post, err := os.Create(path + postSuffix); err == nil {
		defer post.Close()
		_ = syscall.Flock(int(post.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) // without it, nobody waits
		witness.ExtraFiles = []*os.File{post}
	}
	if witness.Stdin = read; read == nil || witness.Start() != nil {
		return leave
	}
	return func() {
		dismissHelper(witness)
		_ = os.Remove(path + postSuffix)
		leave()
	}
}

// AwaitWitness waits until the witness that a dead process left for path has written its line or exited.
func AwaitWitness(path string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	post := flock.New(path+postSuffix, flock.SetFlag(os.O_RDWR))
	defer post.Close()
	_, _ = post.TryLockContext(ctx, time.Millisecond) // with no such file, there is nobody to wait for
}

// helper is a script that a signal to our own process group does not reach.
func helper(name, script, argument string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", script, name, argument)
	cmd.Env, cmd.Dir = []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}, "/"
	ownSession(cmd)
	return cmd
}

func dismissHelper(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
