// Package rules stores the user's saved approvals for one workspace, and matches commands against them.
package rules

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/jsonfile"
)

const maxRules = 1000

// Git allows staging, committing and creating branches.
var Git = event.Rule{Kind: event.GitRule, Pattern: "*"}

// Store is a file of rules, outside the workspace.
type Store struct{ file jsonfile.File }

type stored struct {
	Rules []event.Rule `json:"rules"`
}

// In returns the store in a workspace's data folder.
func In(dataDir string) Store { return Store{jsonfile.File(filepath.Join(dataDir, "approvals.json"))} }

// List returns the rules, oldest first. It skips invalid ones.
func (s Store) List() ([]event.Rule, error) {
	var current stored
	if err := s.file.Read(&current); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(current.Rules, func(rule event.Rule) bool { return check(rule) != nil }), nil
}

// Replace removes one rule and adds another. Either may be nil.
func (s Store) Replace(old, fresh *event.Rule) error {
	if fresh != nil {
		fresh = &event.Rule{Kind: fresh.Kind, Pattern: strings.TrimSpace(fresh.Pattern)}
		if err := check(*fresh); err != nil {
			return err
		}
	}
	var current stored
	var full error
	err := s.file.Renew(&current, func() map[string]any {
		list, at := current.Rules, len(current.Rules)
		if old != nil && slices.Contains(list, *old) {
			at = slices.Index(list, *old)
			list = slices.Delete(list, at, at+1)
		}
		switch {
		case fresh == nil || slices.Contains(list, *fresh):
		case len(list) >= maxRules:
			full = fmt.Errorf("a folder can have at most %d rules; remove some first", maxRules)
		default:
			list = slices.Insert(list, at, *fresh)
		}
		return map[string]any{"rules": append([]event.Rule{}, list...)}
	})
	return errors.Join(err, full)
}

func check(rule event.Rule) error {
	switch rule.Kind {
	case event.CommandRule, event.NetworkRule:
		_, err := parsePattern(rule.Pattern)
		return err
	case event.GitRule:
		if rule != Git {
			return errors.New("the rule for git covers staging, committing and creating branches together; write * as its pattern")
		}
		return nil
	case event.McpRule:
		return checkMcp(rule.Pattern)
	case event.HostRule:
		return checkHost(rule.Pattern)
	case event.PrivateHostRule:
		return checkPrivateHost(rule.Pattern)
	case event.ReadRule, event.WriteRule:
		if !filepath.IsAbs(rule.Pattern) {
			return fmt.Errorf("%q is not an absolute path", rule.Pattern)
		}
		return nil
	}
	return fmt.Errorf("there is no kind of rule named %q", rule.Kind)
}
