package bugs

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/config/jsonfile"
)

// maxStored is how many findings are kept, the closed ones included.
const maxStored = 300

// Store holds a checkout's findings, outside the workspace.
type Store struct {
	file jsonfile.File
	read func(path string) (File, error)
}

type stored struct {
	Findings []event.Finding `json:"findings"`
}

// In returns the store in a checkout's data folder. read is as in Reports.
func In(dataDir string, read func(path string) (File, error)) Store {
	return Store{jsonfile.File(filepath.Join(dataDir, "findings.json")), read}
}

// List returns every finding, on the line where its code is now.
func (s Store) List() ([]event.Finding, error) {
	var current stored
	err := s.file.Read(&current)
	return s.relocate(current.Findings), err
}

func (s Store) relocate(findings []event.Finding) []event.Finding {
	files := map[string][]string{}
	for n := range findings {
		finding := &findings[n]
		if _, known := files[finding.Path]; !known {
			file, _ := s.read(finding.Path) // one that has gone has no lines
			files[finding.Path] = file.Lines
		}
		line := nearest(files[finding.Path], finding.Code, finding.Line)
		if finding.Outdated = line == 0; line > 0 {
			finding.Line, finding.Code = line, files[finding.Path][line-1]
		}
	}
	return findings
}

// Save stores a search's findings, and returns those that the user has not dismissed before.
// A finished search replaces the earlier findings, and an interrupted one adds to them.
func (s Store) Save(found []event.Finding, finished bool) ([]event.Finding, error) {
	var current stored
	err := s.file.Renew(&current, func() map[string]any {
		kept := slices.DeleteFunc(s.relocate(current.Findings), func(old event.Finding) bool {
			if old.Closed == event.FindingDismissed {
				return old.Outdated
			}
			return finished || slices.ContainsFunc(found, sameAs(old))
		})
		found = slices.DeleteFunc(found, func(fresh event.Finding) bool { return slices.ContainsFunc(kept, sameAs(fresh)) })
		all := append(append([]event.Finding{}, kept...), found...)
		return map[string]any{"findings": all[max(0, len(all)-maxStored):]}
	})
	return found, err
}

// Close marks a finding, or with "" opens it again.
func (s Store) Close(id string, how event.FindingDone) error {
	if !slices.Contains([]event.FindingDone{"", event.FindingDismissed, event.FindingSent}, how) {
		return fmt.Errorf("a finding's status must be dismissed or sent, not %q", how)
	}
	var current stored
	var missing error
	err := s.file.Renew(&current, func() map[string]any {
		if at := slices.IndexFunc(current.Findings, func(finding event.Finding) bool { return finding.ID == id }); at >= 0 {
			current.Findings[at].Closed = how
		} else {
			missing = errors.New("a later search for bugs has replaced that finding")
		}
		return map[string]any{"findings": append([]event.Finding{}, current.Findings...)}
	})
	return errors.Join(err, missing)
}
