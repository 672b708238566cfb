package snapshot

import (
	"path"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/workspace/ignore"
)

// Coverage answers what the snapshot holds, for one command. It needs no lock, and is not safe for
// concurrent use. Where the database fails, nothing counts as held.
type Coverage struct {
	snapshot                   *Snapshot
	db                         rows.Querier
	rules                      *ignore.Rules
	listed, regenerable, mixed map[string]bool
}

// Coverage reads through db, which must not be the connection that scans use.
func (s *Snapshot) Coverage(db rows.Querier) *Coverage {
	return &Coverage{snapshot: s, db: db, listed: map[string]bool{}, regenerable: map[string]bool{}, mixed: map[string]bool{}}
}

// Holds reports whether there is a copy of the file as it is now.
// A file too recent to stamp counts if it is known to be unchanged since the last scan.
func (c *Coverage) Holds(rel string, info disk.Info, unchanged bool) bool {
	found, _ := load(c.db, rel)
	return found.form == copied && (found.stamp == stampOf(info) || found.stamp == 0 && unchanged)
}

// Listed reports whether a folder's entries were known when that was first asked.
func (c *Coverage) Listed(dir string) bool {
	listed, known := c.listed[dir]
	if !known {
		found, _ := load(c.db, dir)
		listed = found.form == listedFolder
		c.listed[dir] = listed
	}
	return listed
}

func (c *Coverage) ignoreRules() *ignore.Rules {
	if c.rules == nil {
		c.rules = c.snapshot.Workspace.IgnoreRules()
	}
	return c.rules
}

// Ignored reports whether a folder at this path would not be covered.
func (c *Coverage) Ignored(dir string) bool {
	return c.Regenerable(dir) || c.ignoreRules().Ignored(c.snapshot.Workspace.Abs(dir), true)
}

// IgnoredFile is the same for a file.
func (c *Coverage) IgnoredFile(rel string) bool {
	return c.ignoreRules().Ignored(c.snapshot.Workspace.Abs(rel), false)
}

// Regenerable reports whether a folder is, or lies in, generated files or ignored build output.
func (c *Coverage) Regenerable(dir string) bool {
	regenerable, known := c.regenerable[dir]
	if known || dir == Everything || dir == path.Dir(dir) {
		return regenerable
	}
	if regenerable = c.Regenerable(path.Dir(dir)); !regenerable {
		rules, abs := c.ignoreRules(), c.snapshot.Workspace.Abs(dir)
		regenerable = (rules.Generated(abs) || rules.BuildOutput(abs)) && !c.Listed(dir)
	}
	c.regenerable[dir] = regenerable
	return regenerable
}

// MayHoldWork reports whether a regenerable folder is an ignored build folder, or one in it that no tool is known to make.
func (c *Coverage) MayHoldWork(dir string) bool {
	mixed, known := c.mixed[dir]
	if known {
		return mixed
	}
	if mixed = path.Base(dir) == ignore.MixedFolder; c.Regenerable(path.Dir(dir)) {
		mixed = c.MayHoldWork(path.Dir(dir)) && !ignore.ToolsFolder(path.Base(dir))
	}
	c.mixed[dir] = mixed && !c.ignoreRules().Generated(c.snapshot.Workspace.Abs(dir))
	return c.mixed[dir]
}

// MayBeWork reports whether a file in a regenerable folder may still be the user's work.
func (c *Coverage) MayBeWork(rel string) bool {
	return c.MayHoldWork(path.Dir(rel)) && !ignore.ToolsFile(c.snapshot.Workspace.Abs(rel))
}
