package sandbox

import (
	"fmt"
	"os"
)

func startAdvice() string { return "Seatbelt cannot be used from within another sandbox" }

// system confines with Seatbelt.
type system struct{ temp string }

// open avoids the usual temporary folder, whose long path would leave a socket's name little of its 104 bytes.
func (s *system) open() (err error) {
	if s.temp, err = os.MkdirTemp("/private/tmp", "bottega-"); err != nil {
		return fmt.Errorf("the sandbox cannot make its temporary folder: %w", err)
	}
	return nil
}

func (*system) rest() {}

func (s *system) close() {
	if s.temp != "" {
		_ = os.RemoveAll(s.temp) // the system clears what is left
	}
}

func (s *system) wrap(l layout, network bool) []string { return seatbelt(l, s.temp, network) }
