// Package rules finds the files that instruct the agent, in the workspace and in the user's home:
// rules, skills, commands and subagents. It looks in their few fixed places and keeps nothing from
// one pass to the next, so every answer is current and none costs more in a larger tree.
package rules

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
)

// maxFile is the most bytes of a file that are read.
const maxFile = 20 << 20

// Library reads for one pass. It is not safe for concurrent use.
type Library struct {
	ws      *workspace.Workspace
	home    string
	private []string
	// above are the folders of the repository that hold the workspace, nearest first.
	above  []string
	hiding *ignore.Hiding
	// rules and skills are read once in a pass.
	rules, skills func() []Guide
}

// Open starts a pass. home may be empty. Private folders count as outside, even in the workspace.
func Open(ws *workspace.Workspace, home string, private ...string) *Library {
	if home != "" {
		home, _ = ws.Resolve(home)
	}
	l := &Library{ws: ws, home: home, private: private, above: ws.Above(), hiding: ws.HidingRules()}
	l.rules, l.skills = sync.OnceValue(l.readRules), sync.OnceValue(l.readSkills)
	return l
}

// Reach resolves a path whose content is about to go to the model without passing the gate.
// Only what the user has written may lead outside the workspace, and nothing leads to a hidden file.
func (l *Library) Reach(path string, mayLeave bool) (abs string, info fs.FileInfo, err error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && l.home != "" {
		path = filepath.Join(l.home, rest)
	}
	if abs, err = l.ws.Resolve(path); err != nil {
		return "", nil, err
	}
	if info, err = os.Stat(abs); errors.Is(err, fs.ErrPermission) {
		return "", nil, fs.ErrPermission
	} else if err != nil {
		return "", nil, fs.ErrNotExist // prose is full of words that are not even valid as paths
	}
	if _, inside := l.ws.Rel(abs); !mayLeave && (!inside || workspace.WithinAny(l.private, abs)) {
		return "", nil, errors.New("it leads outside the workspace")
	}
	if l.hiding.Hidden(abs, info.IsDir()) || l.hiding.Hidden(l.ws.Abs(path), info.IsDir()) {
		return "", nil, fmt.Errorf("it is hidden from the agent, %s", ignore.HiddenBecause)
	}
	return abs, info, nil
}

// mayLeave says whether a guide may lead to a path outside the workspace. One from above it may, within the repository.
func (l *Library) mayLeave(from base, path string) bool {
	if !from.above {
		return from.personal
	}
	abs, err := l.ws.Resolve(path)
	return err == nil && !strings.HasPrefix(path, "~") && workspace.WithinAny(l.above, abs) && !workspace.WithinAny(l.private, abs)
}

// ReadFile reads an ordinary file of up to 20 MB. A pipe or a device could block for ever.
func ReadFile(abs string, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if info.Size() > maxFile {
		return nil, fmt.Errorf("it is over %d MB", maxFile>>20)
	}
	file, err := os.Open(abs)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFile))
}

// readText returns a guide's text as UTF-8 with "\n" endings, however it was saved.
func (l *Library) readText(path string, from base) (text, resolved string, err error) {
	resolved, info, err := l.Reach(path, l.mayLeave(from, path))
	if err != nil {
		return "", "", err
	}
	data, err := ReadFile(resolved, info)
	if err != nil {
		return "", resolved, err
	}
	file, err := textfile.Decode(data)
	if err != nil {
		return "", resolved, err
	}
	return file.Text(), resolved, nil
}
