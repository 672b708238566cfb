package terminal

import (
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/proc"
)

// A terminal's processes are looked at often just after it has fallen quiet, when a prompt or a
// port is likely to have appeared; seldom otherwise; and never while it has none.
const (
	watchTick  = 150 * time.Millisecond
	eagerTicks = 10
	lazyEvery  = 7
)

// watch is the state of a terminal's watcher, guarded by the terminal's mu.
type watch struct {
	active bool
	// quiet counts the ticks since the last input or output.
	quiet int
	// seemedWaiting is set when the last look, with nothing since, found the command waiting.
	seemedWaiting bool
}

// markActive notes input or output, either of which ends a wait. It needs mu.
func (t *terminal) markActive() {
	t.watch.quiet, t.watch.seemedWaiting = 0, false
	if t.info.State == event.TerminalWaiting {
		t.info.State = event.TerminalRunning
		t.set.events.post(t.set.options.OnChange, t.info)
	}
}

// startWatching needs mu.
func (t *terminal) startWatching() {
	t.markActive()
	if !t.watch.active && !t.closed() {
		t.watch.active = true
		t.set.work.Go(fault.Contained("watching a terminal", t.keepWatching))
	}
}

func (t *terminal) keepWatching() {
	ticker := time.NewTicker(watchTick)
	defer ticker.Stop()
	for tick := 1; ; tick++ {
		select {
		case <-t.closing:
			return
		case <-ticker.C:
		}
		if !t.tick(tick%lazyEvery == 0) {
			return
		}
	}
}

// tick updates the ports, the jobs and whether the command waits. It says whether there is more to watch.
func (t *terminal) tick(due bool) bool {
	t.mu.Lock()
	t.watch.quiet++
	p, quiet, latest, wasRunning := t.process, t.watch.quiet, t.latest, running(t.info)
	prompting := t.screen.MidLine() || t.screen.FullScreen()
	t.mu.Unlock()
	if !due && (quiet < 2 || quiet > eagerTicks) {
		return true
	}

	processes := t.leftovers()
	ports := proc.Ports(processes)
	waits := wasRunning && p != nil && p.waitsForInput(processes, prompting, len(ports) > 0)

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed() || t.process != p || t.latest != latest {
		return true
	}
	if t.job != nil && p.probe != nil {
		p.probe()
	}
	t.observe(ports, waits && t.watch.quiet == quiet, !wasRunning && len(processes) > 0)
	t.watch.active = wasRunning || running(t.info) || len(processes) > 0
	return t.watch.active
}

// observe takes a command to be waiting when two looks in a row say so. It needs mu.
func (t *terminal) observe(ports []int, waits, jobs bool) {
	state := t.info.State
	if running(t.info) {
		state, jobs = event.TerminalRunning, false
		// The user does not need a notice that their own editor is waiting for keys.
		if waits && t.watch.seemedWaiting && (t.job != nil || !t.screen.FullScreen()) {
			state = event.TerminalWaiting
		}
	}
	t.watch.seemedWaiting = waits
	if state != t.info.State || jobs != t.info.Jobs || !slices.Equal(ports, t.info.Ports) {
		t.info.State, t.info.Jobs, t.info.Ports = state, jobs, ports
		t.publish()
	}
	if state == event.TerminalWaiting && t.job != nil {
		t.job.release()
	}
}

// waitsForInput checks the foreground processes.
// Servers and watchers often listen for keys without needing any, so the weaker the evidence, the more the screen must look like a prompt.
func (p *process) waitsForInput(others []proc.Process, prompting, serving bool) bool {
	foreground, attention := p.tty.Foreground(), proc.Ignoring
	for _, other := range append(others, proc.Process{PID: p.PID(), Group: p.PID()}) {
		if other.Group == foreground {
			attention = max(attention, proc.AttentionOf(other.PID, p.tty.Name()))
		}
	}
	switch mode := p.tty.Mode(); attention {
	case proc.Reading:
		return prompting || !serving
	case proc.Watching:
		return prompting && !serving
	case proc.Unknown:
		return prompting && !serving && (!mode.Echo || !mode.Lines)
	}
	return false
}
