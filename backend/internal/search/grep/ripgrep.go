package grep

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/workspace"
)

// FindRipgrep returns the first rg on the login PATH that is no part of the workspace at root, or "".
func FindRipgrep(root string) string {
	isForeign := func(path string) bool {
		target, err := filepath.EvalSymlinks(path)
		return err == nil && !workspace.WithinAny([]string{root}, path) && !workspace.WithinAny([]string{root}, target)
	}
	for _, dir := range filepath.SplitList(loginenv.Path()) {
		if !filepath.IsAbs(dir) || loginenv.IsShims(dir) {
			continue
		}
		if program, err := exec.LookPath(filepath.Join(dir, "rg")); err == nil && isForeign(dir) && isForeign(program) {
			return program
		}
	}
	return ""
}

// ripgrep matches text on its standard input. It opens no file, so it can neither see a hidden
// one nor be led to start a preprocessor, and it reads no configuration.
type ripgrep struct {
	program, pattern string
	failed           atomic.Bool
}

// matchingLines returns the lines of text that match, counted from 0.
func (r *ripgrep) matchingLines(ctx context.Context, text []byte) (lines []int, ok bool) {
	if r.failed.Load() {
		return nil, false
	}
	command := exec.CommandContext(ctx, r.program, "--no-config", "--text", "--encoding=none", "--color=never",
		"--line-number", "--no-filename", "--max-columns=1", "--regexp="+r.pattern, "-")
	command.Dir, command.Env, command.Stdin = filepath.Dir(r.program), []string{}, bytes.NewReader(text)
	command.WaitDelay = time.Second
	output, err := command.Output()
	const noMatch = 1
	ok = err == nil || command.ProcessState.ExitCode() == noMatch
	for line := range bytes.Lines(output) {
		digits, _, _ := bytes.Cut(line, []byte(":"))
		number, err := strconv.Atoi(string(digits))
		lines, ok = append(lines, number-1), ok && err == nil
	}
	if !ok {
		r.failed.Store(ctx.Err() == nil)
		return nil, false
	}
	return lines, true
}
