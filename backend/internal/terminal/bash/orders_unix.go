//go:build linux || darwin

package bash

import (
	"fmt"
	"os"
)

// waiting is a command whose folder's variables are being loaded.
type waiting struct {
	folder Folder
	lines  string
}

// Run starts a command. The last one must have ended. Run returns the most Midway reports that the command can make.
func (s *Shell) Run(order Order) (checkpoints int, err error) {
	s.probesLeft.Store(0)
	script, checkpoints := Prepare(s.config.Program, order.Command, order.Dir != "")
	if err := s.writeScript(script); err != nil {
		return 0, fmt.Errorf("cannot save the command: %w", err)
	}
	lend, takeBack := lendLines(order.Functions)
	lines := s.enter(order.Folder, lend+runLines(s.config.Script, order.Dir, s.device(), takeBack))
	defer s.probesLeft.Store(maxProbes)
	return checkpoints, s.order(lines)
}

// enter returns the lines to send now, so that a command's own come to run with the variables of its folder.
func (s *Shell) enter(folder Folder, lines string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var leave string
	if s.overlay != nil && s.overlay.files != folder.files {
		exports := readExports(s.state.variables)
		leave, s.overlay = changeExports(exports, s.overlay.without(exports)), nil
	}
	if folder.files == "" {
		return leave + lines
	}
	s.waiting = &waiting{folder, lines}
	return leave + folder.loadLines(s.overlay, s.device())
}

// absorb completes a report, and tells whether it only ends the loading before a command. It then starts the command.
func (s *Shell) absorb(report *Report) bool {
	s.mu.Lock()
	next, loaded := s.waiting, report.State.loaded
	report.State.overlay, report.State.loaded = s.overlay, ""
	s.state, s.waiting = report.State, nil
	if next == nil || report.Midway || report.ExitCode != 0 {
		s.mu.Unlock()
		return false
	}
	exports := readExports(s.state.variables)
	s.overlay = s.overlay.reloaded(next.folder.files, exports, readExports(loaded), s.config.Admits())
	lines := changeExports(exports, s.overlay.after) + next.lines
	s.mu.Unlock()
	s.probesLeft.Store(0)
	defer s.probesLeft.Store(maxProbes)
	if s.order(lines) != nil {
		s.Signal(os.Kill) // its exit ends the command
	}
	return true
}
