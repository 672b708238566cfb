package relay

import (
	"fmt"
	"os"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/terminal/bash"
)

// Shell is a shell that waits for its one command.
type Shell struct {
	*proc.Family
	leg leg
}

// Start starts a shell in config.State.Dir. The caller must call Follow, and End.
func Start(config bash.Config) (*Shell, error) {
	s := &Shell{leg: leg{shell: shells.Agent(), config: config}}
	cmd, err := s.leg.open()
	if err == nil {
		s.Family, err = config.TTY.Hold(cmd)
	}
	if err != nil {
		s.leg.close()
		return nil, fmt.Errorf("cannot start %s (%w); install Git for Windows, or set %s to a bash or a PowerShell", s.leg.shell, err, shells.ChoiceVariable)
	}
	return s, nil
}

// Run starts the command, and returns the most Midway reports to wait for.
func (s *Shell) Run(order bash.Order) (checkpoints int, err error) {
	if checkpoints, err = s.leg.brief(order.Command, order.Dir); err != nil {
		return 0, err
	}
	return checkpoints, s.Resume()
}

// Follow reports how far the command has come, and its end once its output has been delivered. Then it returns.
func (s *Shell) Follow(onReport func(bash.Report)) {
	exited := make(chan struct{})
	go func() {
		s.Wait()
		close(exited)
	}()
	state := s.leg.follow(exited, onReport)
	code := s.Wait()
	if console := s.leg.config.TTY; len(s.Since(proc.Moment{})) == 0 {
		console.Close()
	} else {
		console.Drain() // what the command has left running needs the console
	}
	onReport(bash.Report{ExitCode: code, State: state, Last: true, Spent: true})
}

// Abort drops the rest of the command.
func (s *Shell) Abort() {
	s.Signal(os.Kill)
	s.Wait() // otherwise it could see its program end, and continue
}

// Probe has nothing to look for: the shell's exit is the command's end.
func (s *Shell) Probe() {}
