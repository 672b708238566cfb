package snapshot

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/workspace/ignore"
)

// The most entries that a scan lists: in a project, and in a home folder or a whole disk.
const (
	maxEntries      = 250_000
	maxBroadEntries = 5_000
)

// The most paths that are looked at together, and the fewest that are worth another goroutine.
const maxBatch, minShare = 4096, 64

// Everything is the path that stands for the whole workspace.
const Everything = "."

type survey struct {
	*Snapshot
	db    rows.Querier
	rules *ignore.Rules
	// running holds the running commands, and ignored caches whether each folder is ignored.
	running []int64
	ignored map[string]bool
	budget  int
	device  uint64 // in a broad scan, folders on other devices are skipped
	skipped map[string]bool

	known    map[string]row // rows that the walk has not met yet
	opaque   map[string]bool
	files    []Candidate
	folders  []Candidate
	newLinks bool
}

// Survey compares the snapshot with the disk at and below the given paths, and at those that no
// watcher would report. A folder comes after its entries, so that it counts as listed only once
// they are all in the snapshot.
func (s *Snapshot) Survey(ctx context.Context, db rows.Querier, paths []string, running []int64) ([]Candidate, error) {
	v := &survey{Snapshot: s, db: db, running: running, ignored: map[string]bool{}, budget: maxEntries, known: map[string]row{}, opaque: map[string]bool{}}
	whole := slices.Contains(paths, Everything)
	if len(paths) > 0 {
		if err := v.walkAll(ctx, paths, whole); err != nil {
			return nil, err
		}
	}
	if v.newLinks && !whole { // the file's other names change with it, and no event says so
		return s.Survey(ctx, db, []string{Everything}, running)
	}
	for _, rel := range slices.Sorted(maps.Keys(v.known)) {
		missed := Candidate{path: rel, size: v.known[rel].state.Size}
		if outsideEveryScan(rel) || v.belowOpaque(rel) {
			missed.scope = beyond
		}
		v.files = append(v.files, missed)
	}
	if err := v.addUnwatched(); err != nil {
		return nil, err
	}
	slices.Reverse(v.folders)
	return append(v.files, v.folders...), nil
}

func (v *survey) walkAll(ctx context.Context, paths []string, whole bool) error {
	v.rules, v.skipped = v.Workspace.IgnoreRules(), map[string]bool{}
	if v.Broad {
		root, _ := disk.Stat(v.Workspace.Root())
		v.budget, v.device = maxBroadEntries, root.Device
	}
	if !whole {
		skipped, err := rows.Column[string](v.db, `SELECT path FROM snapshot WHERE form > 3 AND form = ?`, skippedFolder)
		if err != nil {
			return err
		}
		for _, dir := range skipped {
			v.skipped[dir] = true
		}
	}
	for _, top := range v.tops(paths) {
		if err := v.loadKnown(top); err != nil {
			return err
		}
		if err := v.walk(ctx, top); err != nil {
			return err
		}
	}
	return nil
}

// tops returns the fewest paths below which everything given lies. An ignore file stands for
// its folder, and a path in an opaque folder for that folder.
func (v *survey) tops(paths []string) []string {
	tops := map[string]bool{}
	for _, top := range paths {
		if name := path.Base(top); name == ignore.FileName || name == ".git" || ignore.MarksGenerated(name) {
			top = path.Dir(top)
		}
		for dir := range ancestors(top) {
			if v.skipped[dir] || v.ignoresFolder(dir) {
				top = dir
			}
		}
		tops[top] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(tops)), func(top string) bool { return below(top, tops) })
}

func (v *survey) ignoresFolder(rel string) bool {
	ignored, known := v.ignored[rel]
	if !known {
		abs := v.Workspace.Abs(rel)
		ignored = abs == v.DataDir || v.rules.Ignored(abs, true) || v.rules.Generated(abs) && !v.wasCovered(rel)
		v.ignored[rel] = ignored
	}
	return ignored
}

// wasCovered does not count a folder that was listed while it was still being made.
func (v *survey) wasCovered(dir string) bool {
	old, err := load(v.db, dir)
	return err != nil || old.form == listedFolder && !slices.Contains(v.running, old.madeBy)
}

func (v *survey) belowOpaque(rel string) bool { return below(rel, v.opaque) }

func below(rel string, folders map[string]bool) bool {
	for dir := range ancestors(rel) {
		if folders[dir] {
			return true
		}
	}
	return false
}

func (v *survey) loadKnown(top string) error {
	query, args := `SELECT `+surveyColumns+` FROM snapshot`, []any{}
	if top != Everything { // "0" is the character after "/"
		query, args = query+` WHERE path >= ?1 AND path < ?1 || '0' AND (path = ?1 OR path > ?1 || '/')`, []any{top}
	}
	found, err := rows.All(v.db, (*row).surveyFields, query, args...)
	for _, r := range found {
		v.known[r.path] = r
	}
	return err
}

// walk is breadth first, so that a scan that reaches its limit covers the shallowest paths.
func (v *survey) walk(ctx context.Context, top string) error {
	for queue := []string{top}; len(queue) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch := queue[:min(len(queue), maxBatch)]
		queue = queue[len(batch):]
		for n, info := range v.statAll(batch) {
			if !info.Exists {
				continue
			}
			if info.Mode.IsDir() {
				queue = append(queue, v.visitFolder(batch[n], info)...)
			} else {
				v.visitFile(batch[n], info)
			}
			delete(v.known, batch[n])
		}
	}
	return nil
}

// statAll shares the paths among the processors, since these calls are most of a scan.
func (v *survey) statAll(paths []string) []disk.Info {
	infos := make([]disk.Info, len(paths))
	stat := func(from, to int) {
		for n := from; n < min(to, len(paths)); n++ {
			infos[n], _ = disk.Stat(v.Workspace.Abs(paths[n])) // a path that cannot be read keeps its row
		}
	}
	var helpers sync.WaitGroup
	share := max(minShare, len(paths)/runtime.GOMAXPROCS(0)+1)
	for from := share; from < len(paths); from += share {
		helpers.Go(func() { stat(from, from+share) })
	}
	stat(0, share)
	helpers.Wait()
	return infos
}

func (v *survey) visitFile(rel string, info disk.Info) {
	old, found := v.known[rel], Candidate{path: rel, size: info.Size}
	if v.rules.Ignored(v.Workspace.Abs(rel), false) {
		found.scope = loose
	}
	v.newLinks = v.newLinks || info.Shared && !old.shared
	if old.stamp != stampOf(info) || old.scope != found.scope || old.form == overQuota {
		v.files = append(v.files, found)
	}
}

func (v *survey) visitFolder(rel string, info disk.Info) (entries []string) {
	entries, verdict := v.list(rel, info)
	if verdict.isOpaque() {
		v.opaque[rel] = true
	}
	if old := v.known[rel]; old.form != verdict || old.stamp != int64(info.Permissions()) {
		v.folders = append(v.folders, Candidate{path: rel, folder: verdict})
	}
	return entries
}

func (v *survey) list(rel string, info disk.Info) ([]string, form) {
	abs := v.Workspace.Abs(rel)
	if ignored := v.ignoresFolder(rel); ignored && (v.rules.Generated(abs) || v.rules.BuildOutput(abs)) {
		return nil, regenerableFolder
	} else if ignored {
		return nil, ignoredFolder
	}
	// Looking up "." in the folder shows whether its entries can be reached, as well as named.
	if _, err := os.Lstat(abs + string(os.PathSeparator) + "."); err != nil || v.Broad && (v.skipped[rel] || info.Device != v.device) {
		return nil, skippedFolder
	}
	names, err := readNames(abs, v.budget+1)
	if err != nil || len(names) > v.budget {
		return nil, skippedFolder
	}
	v.budget -= len(names)
	for n, name := range names {
		names[n] = path.Join(rel, name)
	}
	return names, listedFolder
}

// readNames gives up to limit names, sorted.
func readNames(abs string, limit int) ([]string, error) {
	folder, err := os.Open(abs)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(limit)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	slices.Sort(names)
	return names, err
}

func (v *survey) addUnwatched() error {
	unwatched, err := rows.All(v.db, (*row).surveyFields,
		`SELECT `+surveyColumns+` FROM snapshot INDEXED BY snapshot_unwatched WHERE shared OR scope = 2`)
	if len(unwatched) == 0 {
		return err
	}
	listed := map[string]bool{}
	for _, candidate := range slices.Concat(v.files, v.folders) {
		listed[candidate.path] = true
	}
	for _, old := range unwatched {
		info, _ := disk.Stat(v.Workspace.Abs(old.path))
		if !listed[old.path] && old.stamp != stampOf(info) {
			v.files = append(v.files, Candidate{path: old.path, scope: old.scope, size: info.Size})
		}
	}
	return nil
}
