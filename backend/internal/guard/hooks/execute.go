package hooks

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/shells"
)

// maxOutput is how much of each stream is kept.
const maxOutput = 1 << 20

// execution is how a command ended.
type execution struct {
	code              int
	output, complaint []byte
}

// execute runs a command until it exits or ctx ends, and then ends all that it has started.
func (r Runner) execute(ctx context.Context, command, dir string, env []string, input []byte) (ran execution, err error) {
	var ours, theirs [3]*os.File // the two ends of each standard stream
	defer func() { closeAll(ours); closeAll(theirs) }()
	for n := range ours {
		if ours[n], theirs[n], err = os.Pipe(); err != nil {
			return ran, err
		}
	}
	ours[0], theirs[0] = theirs[0], ours[0]
	// The command waits for an empty line, so that it starts no process before its process family is being tracked.
	cmd, opening := exec.Command("/bin/sh", "-c", `read -r _; exec bash --norc -c "$0"`, command), "\n"
	cmd.Env = env
	if runtime.GOOS == "windows" { // on Windows it joins its family before it runs
		cmd, opening = shells.Agent().Script(command, env), ""
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, theirs[0], theirs[1], theirs[2]
	family, err := proc.StartBy(r.Start, cmd)
	if err != nil {
		return ran, err
	}
	closeAll(theirs)
	var streams sync.WaitGroup
	streams.Go(func() {
		_, _ = ours[0].Write(append([]byte(opening), input...)) // a hook need not read it
		_ = ours[0].Close()
	})
	streams.Go(func() { ran.output = drain(ours[1]) })
	streams.Go(func() { ran.complaint = drain(ours[2]) })

	spare := context.AfterFunc(ctx, func() { family.Signal(os.Kill) })
	ran.code = family.Wait()
	if !spare() {
		err = ctx.Err()
	}
	family.End()
	// Only a process that could not be ended still holds the pipes by now.
	defer time.AfterFunc(proc.Grace, func() { closeAll(ours) }).Stop()
	streams.Wait()
	return ran, err
}

func drain(stream io.Reader) []byte {
	kept, _ := io.ReadAll(io.LimitReader(stream, maxOutput))
	_, _ = io.Copy(io.Discard, stream)
	return kept
}

func closeAll(files [3]*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
