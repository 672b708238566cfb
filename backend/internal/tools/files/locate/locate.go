// Package locate opens the paths that a model names, and explains each failure so that the model can recover.
package locate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/workspace"
)

const (
	maxSuggestions = 5
	// maxSearched limits the search for files with the same name, so that a typo is answered quickly in any tree.
	maxSearched = 20_000
)

// Stat describes abs, whose symlinks were resolved during the permission check. It fails if the path now leads elsewhere.
func Stat(ctx context.Context, ws *workspace.Workspace, abs string) (fs.FileInfo, error) {
	if now, err := ws.Resolve(abs); err != nil || now != abs {
		return nil, fmt.Errorf("%s became a link while the call was waiting. Call again", Name(ws, abs))
	}
	info, err := os.Stat(abs)
	if err != nil {
		return nil, Explain(ctx, ws, abs, err)
	}
	return info, nil
}

// Name is how a path is shown: relative inside the workspace, absolute outside.
func Name(ws *workspace.Workspace, abs string) string {
	name, _ := ws.Rel(abs)
	return name
}

// Explain turns a file system error into a message. For a missing path, it suggests similar names.
func Explain(ctx context.Context, ws *workspace.Workspace, abs string, err error) error {
	name := Name(ws, abs)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if gone := ws.Check(); gone != nil {
			return gone
		}
		if near := nearNames(ctx, ws, abs); len(near) > 0 {
			return fmt.Errorf("%s does not exist. Did you mean %s?", name, strings.Join(near, " or "))
		}
		return fmt.Errorf("%s does not exist. Use Glob to find the right path", name)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("permission to open %s is denied. Ask the user to change its permissions", name)
	case errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%s cannot exist, because a part of its path is a file and not a folder. Check the path", name)
	}
	return fmt.Errorf("cannot open %s: %w", name, err)
}

// nearNames finds similar names in the same folder, then the same name in other folders. It reveals nothing outside the workspace.
func nearNames(ctx context.Context, ws *workspace.Workspace, abs string) (near []string) {
	if _, inside := ws.Rel(abs); !inside {
		return nil
	}
	dir, base := filepath.Split(abs)
	siblings, _ := os.ReadDir(dir)
	hiding := ws.HidingRules()
	for _, sibling := range siblings {
		if alike(strings.ToLower(base), strings.ToLower(sibling.Name())) && !hiding.Hidden(dir+sibling.Name(), sibling.IsDir()) {
			near = append(near, Name(ws, dir+sibling.Name()))
		}
	}
	searched := 0
	_ = ws.Walk(ctx, ws.Root(), func(other string, entry fs.DirEntry) error {
		if strings.EqualFold(entry.Name(), base) && !slices.Contains(near, Name(ws, other)) {
			near = append(near, Name(ws, other))
		}
		if searched++; searched == maxSearched || len(near) >= maxSuggestions {
			return fs.SkipAll
		}
		return nil
	})
	return near[:min(len(near), maxSuggestions)]
}

// alike reports whether two names differ only in their extension, or in two characters at one spot.
func alike(a, b string) bool {
	stemA, stemB := strings.TrimSuffix(a, filepath.Ext(a)), strings.TrimSuffix(b, filepath.Ext(b))
	if stemA == stemB && stemA != "" {
		return true
	}
	allowed := min(2, len(stemA)/2)
	return clip.DiffSize(a, b) <= allowed
}
