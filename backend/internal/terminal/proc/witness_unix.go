//go:build linux || darwin

package proc

import (
	"os"
	"os/exec"
	"sync"
)

// vigil is a pipe that we and every watchdog hold open, so that it ends when the last of us has.
var vigil struct {
	mu          sync.Mutex
	users       int
	read, write *os.File
}

// joinVigil gives nil files where no pipe can be had. The caller must call leave.
func joinVigil() (read, write *os.File, leave func()) {
	vigil.mu.Lock()
	defer vigil.mu.Unlock()
	if vigil.users++; vigil.users == 1 {
		vigil.read, vigil.write, _ = os.Pipe()
	}
	return vigil.read, vigil.write, sync.OnceFunc(func() {
		vigil.mu.Lock()
		defer vigil.mu.Unlock()
		if vigil.users--; vigil.users == 0 {
			_, _ = vigil.read.Close(), vigil.write.Close()
		}
	})
}

// Witness leaves a small process that, should we die, writes a line to the file at path once all our
// families have been killed. The file's time then tells when that was. The caller must call dismiss.
func Witness(path string) (dismiss func()) {
	read, _, leave := joinVigil()
	witness := helper("bottega-witness", `read _; [ -f "$1" ] && echo > "$1"`, path)
	if witness.Stdin = read; read == nil || witness.Start() != nil {
		return leave
	}
	return func() {
		dismissHelper(witness)
		leave()
	}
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
