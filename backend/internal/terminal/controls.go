package terminal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/terminal/mirror"
)

// After typing, a program has answered once it has been quiet for answerQuiet.
const (
	answerQuiet = 150 * time.Millisecond
	answerLimit = time.Second
)

// with calls use on the terminal that has the id.
func (s *Set) with(id string, use func(tab) error) error {
	tab, err := s.find(id)
	if err != nil {
		return err
	}
	return use(tab)
}

// Output returns the raw bytes that a terminal has printed from an offset on, and waits until there
// are some or ctx ends. A terminal that has been closed, or never was, is reported as Closed.
func (s *Set) Output(ctx context.Context, id string, from int64) (event.TerminalOutput, error) {
	if tab, err := s.find(id); err == nil {
		return tab.base().raw.read(ctx, from)
	}
	return event.TerminalOutput{Next: from, Closed: true}, nil
}

// Input sends the user's keys, and never blocks. An agent's terminal takes keys only while a
// command runs in it.
func (s *Set) Input(id string, data []byte) error {
	return s.with(id, func(t tab) error {
		const ctrlC = 3
		if slices.Contains(data, ctrlC) {
			t.base().raw.dropBacklog()
		}
		return t.press(data)
	})
}

// Resize sets a terminal's size.
func (s *Set) Resize(id string, cols, rows int) error {
	if err := checkSize(cols, rows); err != nil {
		return err
	}
	return s.with(id, func(t tab) error {
		t.base().resize(cols, rows)
		return nil
	})
}

func checkSize(cols, rows int) error {
	const maxCols, maxRows = 1000, 500
	if cols < 2 || rows < 1 || cols > maxCols || rows > maxRows {
		return fmt.Errorf("a terminal has 2 to %d columns and 1 to %d rows, not %d by %d", maxCols, maxRows, cols, rows)
	}
	return nil
}

// Stop ends the running command and all that it started; with none running, it ends what earlier
// commands left behind. The terminal stays.
func (s *Set) Stop(id string) error {
	return s.with(id, func(t tab) error {
		t.stop()
		return nil
	})
}

// Restart stops a terminal's command and runs it again. A user's shell that has exited starts anew.
func (s *Set) Restart(id string) error { return s.with(id, tab.restart) }

// Background releases the Shell call that waits on a terminal, if there is one.
func (s *Set) Background(id string) error {
	return s.with(id, func(t tab) error {
		t.base().releaseCaller()
		return nil
	})
}

// LastOutput is the text of a terminal's last command, with its middle left out if it is long.
func (s *Set) LastOutput(id string) (text string, err error) {
	err = s.with(id, func(t tab) error {
		text = t.base().lastOutput()
		return nil
	})
	return text, err
}

// Lookup tells whether path is a terminal's file, and whether that terminal is the user's.
// A file that another process made counts too: Type and End then explain that they cannot act.
func (s *Set) Lookup(path string) (id string, users, ok bool) {
	if id, ok = mirror.ID(s.options.Dir, path); !ok {
		return "", false, false
	}
	tab, _ := s.find(id)
	_, users = tab.(*userTerminal)
	return id, users, true
}

// Type enters text, and Enter after it unless it ends with a new line. In an agent's terminal with
// nothing running it is the next command. The file shows any prompt answer when Type returns.
func (s *Set) Type(id, text string) error { return s.TypeTraced(id, text, nil) }

// Traced reports whether a terminal's shell is traced.
func (s *Set) Traced(id string) bool {
	tab, _ := s.find(id)
	a, agents := tab.(*agentTerminal)
	return agents && a.traced
}

// TypeTraced is Type. If the text becomes a command of a traced shell, onCall receives its calls.
func (s *Set) TypeTraced(id, text string, onCall writetrace.Observer) error {
	return s.with(id, func(t tab) error {
		if err := t.enter(Command{Text: strings.TrimSuffix(text, "\n"), OnCall: onCall}); err != nil {
			return err
		}
		t.base().awaitAnswer()
		return nil
	})
}

func (t *terminal) awaitAnswer() {
	deadline := time.Now().Add(answerLimit)
	for seen := int64(-1); seen != t.raw.end() && time.Now().Before(deadline); {
		seen = t.raw.end()
		time.Sleep(answerQuiet)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.syncFile()
}

// End closes a terminal, ends all its processes and removes its file.
func (s *Set) End(id string) error {
	return s.with(id, func(t tab) error {
		t.base().close(false)
		return nil
	})
}
