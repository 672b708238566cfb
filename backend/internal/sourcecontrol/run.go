package sourcecontrol

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/workspace/git"
)

const (
	// patience is long, because a hook may run a project's tests.
	patience = 15 * time.Minute
	// maxComplaint is how much is kept of the end of a failed command's output.
	maxComplaint = 16 << 10
)

// alone runs work while nothing else is being changed. Stop ends it.
func (d *Desk) alone(ctx context.Context, work func(context.Context) error) error {
	if !hasGit() {
		return errNoGit
	}
	d.changing.Lock()
	defer d.changing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	d.mu.Lock()
	closed := d.closed
	d.stop = cancel
	d.mu.Unlock()
	if closed {
		return errors.New("the folder is closed")
	}
	return work(ctx)
}

// change runs work alone, on the repository as it is now.
func (d *Desk) change(ctx context.Context, work func(context.Context, session) error) error {
	return d.alone(ctx, func(ctx context.Context) error {
		s, err := d.open(ctx)
		if err == nil {
			err = s.checkFilters(ctx)
		}
		if err != nil {
			return err
		}
		return work(ctx, s)
	})
}

// checkFilters refuses to go on where untrusted filters would run. To skip them could commit what they encrypt.
func (s session) checkFilters(ctx context.Context) error {
	if s.trusted {
		return nil
	}
	programs, err := s.repo.Programs(ctx)
	if at := slices.IndexFunc(programs, func(p git.Program) bool { return strings.HasPrefix(p.Key, "filter.") }); at >= 0 {
		return fmt.Errorf("this repository passes its files through a program (%s); trust the folder first, in Settings under Approvals", programs[at].Key)
	}
	return err
}

// plumb runs a command that changes the index or the disk, and starts no hook. Paths are relative to the repository's top.
func (s session) plumb(ctx context.Context, input []byte, args ...string) (string, error) {
	return s.execute(ctx, s.repo.Top(), s.env, input, append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...), "git could not do that")
}

// execute runs git with no terminal, so that whatever would prompt on one fails at once.
func (d *Desk) execute(ctx context.Context, dir string, env []string, input []byte, args []string, failure string) (string, error) {
	streams, err := d.newStreams(input)
	defer streams.remove()
	if err != nil {
		return "", err
	}
	command := exec.Command("git", append([]string{"--no-pager", "-c", "core.fsmonitor=false"}, args...)...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = dir, streams.files[0], streams.files[1], streams.files[2]
	command.Env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, "GPG_TTY=") })
	command.Env = append(command.Env, "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "TERM=dumb", "NO_COLOR=1")
	family, err := start(command)
	if err != nil {
		return "", err
	}
	ended := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { family.End(); close(ended) })
	code := family.Wait()
	switch {
	case !spare():
		<-ended
		if failure = "git was stopped"; errors.Is(ctx.Err(), context.DeadlineExceeded) {
			failure = fmt.Sprintf("git was stopped after %.0f minutes", patience.Minutes())
		}
	case len(family.Since(proc.Moment{})) > 0:
		d.lingering = append(d.lingering, family)
	default:
		family.End()
	}
	if code != 0 {
		return "", errors.New(strings.TrimSpace(failure + "\n" + plain(streams.tail(1)+streams.tail(2))))
	}
	return strings.TrimSpace(streams.tail(1)), nil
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

func plain(output string) string {
	escapes := regexp.MustCompile(`\x1b\[[0-9;?]*[ -/]*[@-~]|\r`)
	return strings.ToValidUTF8(escapes.ReplaceAllString(output, ""), "\ufffd")
}

// streams are files, and not pipes, which a process left running by a hook would hold open.
type streams struct {
	dir   string
	files [3]*os.File
}

func (d *Desk) newStreams(input []byte) (s streams, err error) {
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return s, err
	}
	if s.dir, err = os.MkdirTemp(d.Dir, "run"); err != nil {
		return s, err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "in"), input, 0o600); err != nil {
		return s, err
	}
	for n, name := range []string{"in", "out", "err"} {
		if s.files[n], err = os.OpenFile(filepath.Join(s.dir, name), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
			break
		}
	}
	return s, err
}

func (s streams) tail(stream int) string {
	info, err := s.files[stream].Stat()
	if err != nil {
		return ""
	}
	end := make([]byte, min(info.Size(), maxComplaint))
	n, _ := s.files[stream].ReadAt(end, info.Size()-int64(len(end)))
	return string(end[:n])
}

func (s streams) remove() {
	for _, file := range s.files {
		_ = file.Close()
	}
	_ = os.RemoveAll(s.dir)
}
