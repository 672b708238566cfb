package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/proc"
)

// maxComplaint is how much of the end of git's standard error is kept.
const maxComplaint = 16 << 10

// Command is one run of the git program. It is given no way to prompt.
type Command struct {
	Dir       string
	Env, Args []string
	Input     []byte
	// Lingers is for a command that may run hooks. The end of the context then ends all that git has started,
	// and what outlives git, such as a signing agent, is handed to Lingers, which must end it some time.
	Lingers func(*proc.Family)
}

// Run returns git's output, and the end of its standard error.
func (c Command) Run(ctx context.Context) (output []byte, complaint string, err error) {
	var out bytes.Buffer
	env := slices.DeleteFunc(slices.Clone(c.Env), func(entry string) bool { return strings.HasPrefix(entry, "GPG_TTY=") })
	killing := ctx
	if c.Lingers != nil {
		killing = context.WithoutCancel(ctx) // git must be asked to end, so that it removes its locks
	}
	command := exec.CommandContext(killing, "git", append([]string{"--no-pager", "-c", "core.fsmonitor=false"}, c.Args...)...)
	command.Dir, command.Env = c.Dir, append(env, "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "TERM=dumb", "NO_COLOR=1")
	command.Stdin, command.Stdout, command.WaitDelay = bytes.NewReader(c.Input), &out, time.Second
	// Hooks and filters inherit standard error alone. What they leave running would hold a pipe open, or die of its closing.
	if log, err := os.CreateTemp("", "bottega-git"); err == nil {
		command.Stderr = log
		removed := os.Remove(log.Name()) == nil // so that a kill leaves nothing; Windows refuses while it is open
		defer func() {
			size, _ := log.Seek(0, io.SeekCurrent)
			end, _ := io.ReadAll(io.NewSectionReader(log, max(0, size-maxComplaint), maxComplaint))
			if complaint, _ = string(end), log.Close(); !removed {
				_ = os.Remove(log.Name())
			}
		}()
	}
	if c.Lingers == nil {
		err = command.Run()
	} else {
		err = c.follow(ctx, command)
	}
	return out.Bytes(), "", err
}

func (c Command) follow(ctx context.Context, command *exec.Cmd) error {
	family, err := start(command)
	if err != nil {
		return err
	}
	ended := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { family.End(); close(ended) })
	code := family.Wait()
	switch {
	case !spare():
		<-ended
	case len(family.Since(proc.Moment{})) > 0:
		c.Lingers(family)
	default:
		family.End()
	}
	if code != 0 {
		return fmt.Errorf("exit status %d", code)
	}
	return nil
}

// start holds git back until its family is marked, or a quick hook's children would be no part of it.
// On Windows proc sees to that.
func start(command *exec.Cmd) (*proc.Family, error) {
	if runtime.GOOS != "windows" {
		held, release, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer held.Close()
		defer release.Close()
		command.Args = append([]string{"sh", "-c", `read -r _ <&3; exec "$0" "$@" 3<&-`, command.Path}, command.Args[1:]...)
		command.Path, command.ExtraFiles = "/bin/sh", []*os.File{held}
	}
	return proc.Start(command)
}
