//go:build e2e && linux

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// family is a process with all that it has started: for a window, WebKit's processes too.
type family int

// read gives the files of every member that match a pattern under /proc/PID.
func (f family) read(pattern string) (texts []string) {
	own := func(pattern string) (texts []string) {
		paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", f, pattern))
		for _, path := range paths {
			if text, err := os.ReadFile(path); err == nil { // it may have just ended
				texts = append(texts, string(text))
			}
		}
		return texts
	}
	texts = own(pattern)
	for _, child := range strings.Fields(strings.Join(own("task/*/children"), " ")) {
		id, _ := strconv.Atoi(child)
		texts = append(texts, family(id).read(pattern)...)
	}
	return texts
}

// mebibytes adds up a line of smaps_rollup, such as Pss.
func (f family) mebibytes(line string) (total float64) {
	for _, rollup := range f.read("smaps_rollup") {
		_, rest, _ := strings.Cut(rollup, "\n"+line+":")
		var kibibytes float64
		_, _ = fmt.Sscan(rest, &kibibytes)
		total += kibibytes / 1024
	}
	return total
}

// cpuMeter counts the time that a family's threads run. One that ends takes its time with it.
func (f family) cpuMeter() (used func() time.Duration) {
	now := func() map[string]time.Duration {
		threads := map[string]time.Duration{}
		for _, sched := range f.read("task/*/sched") {
			thread, rest, _ := strings.Cut(sched, ", #threads")
			_, rest, _ = strings.Cut(rest, "se.sum_exec_runtime")
			var ms float64
			_, _ = fmt.Sscanf(strings.TrimSpace(rest), ": %f", &ms)
			threads[thread] = time.Duration(ms * float64(time.Millisecond))
		}
		return threads
	}
	before := now()
	return func() (total time.Duration) {
		for thread, ran := range now() {
			total += max(0, ran-before[thread])
		}
		return total
	}
}

func (w *window) cpuMeter() func() time.Duration { return family(w.process.Process.Pid).cpuMeter() }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// groupIsAlive tells whether a process group has a thread that has not ended. A zombie has closed its files.
func groupIsAlive(group int) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/task/*/stat")
	return slices.ContainsFunc(paths, func(path string) bool {
		stat := statFields(path)
		return len(stat) > 2 && stat[2] == strconv.Itoa(group) && stat[0] != "Z"
	})
}

// statFields gives what follows the program's name in a stat file: state, parent, group and so on.
func statFields(path string) []string {
	stat, _ := os.ReadFile(path) // it may have just ended
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}
