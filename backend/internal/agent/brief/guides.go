package brief

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/workspace/rules"
)

const (
	maxListed      = 100
	maxDescription = 1024
)

// Touched returns the rules that apply to some files, given by absolute path.
// It includes the rules that always apply, because they may have changed.
func (s Source) Touched(files []string) []Part {
	var paths []string
	for _, abs := range files {
		if info, err := os.Stat(abs); err == nil && info.IsDir() { // skip folders, which searches report as read
			continue
		}
		if rel, inside := s.Workspace.Rel(abs); inside {
			paths = append(paths, rel)
		}
	}
	if len(paths) == 0 {
		return s.applying(s.Library.Rules(), nil)
	}
	nested, skills := s.Library.Nested(paths), s.Library.Skills()
	parts := s.applying(append(s.Library.Rules(), nested...), paths)
	var offered []string
	for _, guide := range append(skills, nested...) {
		if guide.Folder != "" {
			s.Warn(guide.Problems()...)
		}
		listed := guide.Kind == event.SkillGuide && !guide.Unlisted || guide.Kind == event.DescribedRule
		applies := slices.ContainsFunc(paths, guide.Matches) || guide.Folder != "" && len(guide.Globs) == 0
		if text := guide.Name + "\n" + guide.Body; guide.Usable() && listed && applies && !slices.Contains(offered, text) {
			parts, offered = append(parts, Part{tag: "relevant_skill", path: guide.Path, body: entry(guide)}), append(offered, text)
		}
	}
	return parts
}

func (s Source) applying(all []rules.Guide, paths []string) (parts []Part) {
	for _, rule := range distinct(all, paths) {
		parts = append(parts, s.guide(rule, all))
	}
	return parts
}

// distinct returns the rules that apply to some files, without duplicate texts. A rule that always applies is preferred to its copies.
func distinct(all []rules.Guide, paths []string) (applying []rules.Guide) {
	for _, kind := range []event.GuideKind{event.AlwaysRule, event.NestedRule, event.GlobRule} {
		for _, rule := range all {
			isCopy := func(other rules.Guide) bool { return other.Body == rule.Body && rule.Body != "" }
			if rule.Kind == kind && (kind != event.GlobRule || slices.ContainsFunc(paths, rule.Matches)) && !slices.ContainsFunc(applying, isCopy) {
				applying = append(applying, rule)
			}
		}
	}
	return applying
}

// guide returns a guide's text with the files that it includes.
// An included file that is itself a known rule is sent as that rule, so that it is not sent twice.
func (s Source) guide(guide rules.Guide, known []rules.Guide) Part {
	part := bare(guide)
	for _, file := range s.Library.Includes(&guide) {
		if at := slices.IndexFunc(known, func(rule rules.Guide) bool { return rule.File == file }); at >= 0 {
			original := slices.IndexFunc(known, func(rule rules.Guide) bool { return rule.Kind == known[at].Kind && rule.Body == known[at].Body })
			part.with = append(part.with, bare(known[original]))
			continue
		}
		name, _ := s.Workspace.Rel(file)
		text, err := readText(file)
		if err != nil {
			text = leftOut(err)
		}
		part.with = append(part.with, Part{tag: fileTag, path: name, body: clip.Lines(text, maxAttached)})
	}
	s.Warn(guide.Problems()...)
	return part
}

func bare(guide rules.Guide) Part {
	part := Part{tag: "project_rule", path: guide.Path, body: guide.Body}
	switch {
	case guide.Kind == event.CommandGuide || guide.Kind == event.SkillGuide:
		part.tag = "invoked_" + string(guide.Kind)
	case guide.Kind == event.GlobRule && part.body != "":
		part.body = "For files that match " + strings.Join(guide.Globs, ", ") + ":\n" + part.body
	}
	if guide.Personal && part.tag == "project_rule" {
		part.tag = "user_rule"
	}
	return part
}

// index lists what the model may read on demand. It also names the rules that always apply, so that the model notices when one is removed.
func index(all, skills []rules.Guide) Part {
	var standing, described, offered []string
	for _, rule := range distinct(all, nil) {
		if rule.Kind == event.AlwaysRule && rule.Body != "" {
			standing = append(standing, "- "+rule.Path)
		}
	}
	for _, guide := range slices.Concat(all, skills) {
		switch {
		case !guide.Usable():
		case guide.Kind == event.DescribedRule:
			described = append(described, "- "+entry(guide))
		case guide.Kind == event.SkillGuide && !guide.Unlisted && len(guide.Globs) == 0:
			offered = append(offered, "- "+entry(guide))
		}
	}
	var sections []string
	section := func(heading string, entries []string) {
		if len(entries) > 0 {
			sections = append(sections, heading+"\n"+list(entries, maxListed))
		}
	}
	section("These are all of the rules that always apply, each in full:", standing)
	section("Read one of these rules before work that fits its description:", described)
	section("When a task fits one of these skills, Read its file and follow it:", offered)
	return Part{tag: "rules_and_skills", body: strings.Join(sections, "\n\n")}
}

func entry(guide rules.Guide) string {
	return fmt.Sprintf("%s (%s): %s", guide.Name, guide.Path, clip.Head(guide.Description, maxDescription))
}
