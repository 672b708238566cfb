package checkout

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/bugs"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace/rules"
	"bottega/backend/plural"
)

// Findings lists what Find bugs has reported and the user has not closed.
func (c *Changes) Findings() ([]event.Finding, error) {
	all, err := c.findings().List()
	return slices.DeleteFunc(all, func(finding event.Finding) bool { return finding.Closed != "" }), err
}

// ReopenFinding undoes CloseFinding.
func (c *Changes) ReopenFinding(id string) error { return c.CloseFinding(id, "") }

// CloseFinding takes a finding off the list.
func (c *Changes) CloseFinding(id string, how event.FindingDone) error {
	defer c.publish(event.Event{Type: event.FindingsChanged})
	return c.findings().Close(id, how)
}

func (c *Changes) findings() bugs.Store { return bugs.In(c.dataDir, c.readLines) }

func (c *Changes) readLines(path string) (file bugs.File, err error) {
	abs, info, err := c.library().Reach(path, false)
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	data, err := rules.ReadFile(abs, info)
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	rel, _ := c.files.Rel(abs)
	return bugs.File{Abs: abs, Path: rel, Lines: bugs.Lines(text.Text())}, nil
}

// BugSearch prepares Find bugs for the pending changes, or for the branch since base.
func (c *Checkout) BugSearch(ctx context.Context, base string) (chat.Inspection, error) {
	request, skipped, err := c.bugRequest(ctx, base)
	if err != nil {
		return chat.Inspection{}, err
	}
	reports := &bugs.Reports{Read: c.Changes.readLines}
	return chat.Inspection{
		Title: "Find bugs", Type: "reviewer", Role: bugs.Role, Request: request.Text,
		Tools: func(scope chat.Scope) []tool.Tool {
			return []tool.Tool{reports.Tool(func(abs string) bool {
				_, seen := c.project.Store.Seen(scope.Turn).Hash(abs)
				return seen
			})}
		},
		Conclude: func(finished bool) (string, error) {
			defer c.publish(event.Event{Type: event.FindingsChanged})
			found, err := c.Changes.findings().Save(reports.Found(), finished)
			switch {
			case len(found) > 0:
				return fmt.Sprintf("Found %s in %s.%s\n\n%s", plural.Count(len(found), "likely bug"), request.Subject, skipped, bugs.Describe(found)), err
			case finished:
				return fmt.Sprintf("Found no bugs in %s.%s", request.Subject, skipped), err
			}
			return "", err
		},
	}, nil
}

// bugRequest also returns sentences on what it leaves out.
func (c *Checkout) bugRequest(ctx context.Context, base string) (request bugs.Request, skipped string, err error) {
	subject, paths, diffOf, err := c.changesToExamine(ctx, base)
	switch {
	case err != nil:
		return request, "", err
	case len(paths) == 0:
		return request, "", ErrNoChanges
	case len(paths) > bugs.MaxFiles:
		return request, "", fmt.Errorf("over %d files have changed, which is too many to examine at once. Accept the generated ones, or choose a nearer base", bugs.MaxFiles)
	}
	request.Subject = subject
	var examined []string
	for _, path := range paths {
		if !c.mayExamine(path) {
			continue
		}
		diff, err := diffOf(path)
		if err != nil {
			return request, "", err
		}
		isText := diff.File.Kind == event.TextContent || diff.File.Kind == event.NotebookContent
		if isText && (diff.File.MovedFrom == "" || c.mayExamine(diff.File.MovedFrom)) {
			request.Diffs, examined = append(request.Diffs, diff), append(examined, path)
		}
	}
	if left := len(paths) - len(examined); left == len(paths) {
		return request, "", errors.New("there is nothing to examine: every changed file is binary, too large, or hidden from models")
	} else if left > 0 {
		skipped = fmt.Sprintf(" Not examined: %s (binary, too large, or hidden from models).", plural.Count(left, "file"))
	}
	for _, rule := range c.library().ForReview(examined) {
		for _, problem := range rule.Problems() {
			skipped += " " + problem + "."
		}
		if rule.Usable() {
			request.Rules = append(request.Rules, rule)
		}
	}
	all, err := c.Changes.findings().List()
	request.Dismissed = slices.DeleteFunc(all, func(finding event.Finding) bool { return finding.Closed != event.FindingDismissed || finding.Outdated })
	return request, skipped, err
}

// commitID matches a full commit ID, which a comparison passes as the base.
var commitID = regexp.MustCompile(`^([0-9a-f]{7})[0-9a-f]{33,57}$`)

// ErrNoChanges means that there is nothing in which to look for bugs.
var ErrNoChanges = errors.New("there are no changes to check for bugs")

func (c *Checkout) mayExamine(path string) bool {
	abs, err := c.showable(path)
	_, inside := c.files.Rel(abs)
	return err == nil && inside
}

func (c *Checkout) changesToExamine(ctx context.Context, base string) (subject string, paths []string, diffOf func(string) (event.FileDiff, error), err error) {
	if base != "" {
		branch, err := c.Repository.BranchChanges(ctx, base)
		for _, file := range branch.Changes.Files {
			paths = append(paths, file.Path)
		}
		diffOf = func(path string) (event.FileDiff, error) {
			return c.Repository.Diff(ctx, gitapi.GitSinceBase, base, path)
		}
		return "the changes since " + commitID.ReplaceAllString(branch.Base, "commit $1"), paths, diffOf, err
	}
	pending, err := c.Changes.Pending(ctx)
	for _, file := range pending.Files {
		if file.MovedTo == "" {
			paths = append(paths, file.Path)
		}
	}
	return "the pending changes", paths, func(path string) (event.FileDiff, error) { return c.Changes.Diff(ctx, path) }, err
}
