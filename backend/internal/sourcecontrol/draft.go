package sourcecontrol

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/workspace/git"
)

//go:embed draft.md
var draftPrompt string

const (
	draftSubjects = 12
	// draftFiles keeps git's command line short enough for every system.
	draftFiles = 100
	// draftBytes limits how much of the patch is sent. A model with a small context window gets less.
	draftBytes = 32_000
)

// Wording makes a request that fits a model.
type Wording func(llm.Profile) (llm.Request, error)

// Draft asks a model for a message for what is staged, in the manner of the recent ones. current is the user's text so far.
func (r *Repository) Draft(ctx context.Context, current string, ask func(Wording) (llm.Message, error)) (string, error) {
	s, err := r.open(ctx)
	if err != nil {
		return "", err
	}
	material, patches, err := s.draftMaterial(ctx, current)
	if err != nil {
		return "", plainError(err)
	}
	reply, err := ask(wording(draftPrompt, material, "staged_changes", patches))
	if err != nil {
		return "", err
	}
	if message := unfenced(reply.Text); message != "" {
		return message, nil
	}
	return "", errors.New("the model returned no message; try again, or write one")
}

func (s session) draftMaterial(ctx context.Context, current string) (material string, patches []string, err error) {
	state, err := s.repo.State(ctx)
	if err != nil {
		return "", nil, err
	}
	files, paths := s.visible(state.Staged)
	switch {
	case len(state.Staged) == 0:
		return "", nil, errors.New("nothing is staged; stage the changes that the message should describe")
	case len(paths) == 0:
		return "", nil, errors.New("all staged changes are hidden from the model; write this message yourself")
	}
	var subjects []string
	commits, _ := s.repo.Log(ctx, draftSubjects) // the log is optional
	for _, commit := range commits {
		subject, _, _ := strings.Cut(commit.Message, "\n")
		subjects = append(subjects, fmt.Sprintf("%.120s", subject))
	}
	patch, err := s.repo.StagedPatch(ctx, paths)
	material = tagged("recent_subjects", strings.Join(subjects, "\n")) + tagged("current_message", current) + tagged("staged_files", files)
	return material, splitPatch(patch), err
}

func wording(prompt, material, tag string, patches []string) Wording {
	return func(model llm.Profile) (llm.Request, error) {
		text := material + tagged(tag, fitted(patches, min(draftBytes, model.Window)))
		return llm.Request{System: prompt, Messages: []llm.Message{{Role: llm.User, Text: text}}}, nil
	}
}

// visible lists the changes that a model may see, and returns their paths. It only counts the others.
func (s session) visible(deltas []git.Delta) (list string, paths []string) {
	hiding := s.Workspace.HidingRules()
	isHidden := func(name string) bool {
		_, inside := s.Workspace.Rel(s.abs(name))
		return name != "" && (!inside || hiding.Hidden(s.abs(name), false))
	}
	shown := without(deltas, func(delta git.Delta) bool { return isHidden(delta.Path) || isHidden(delta.From) })
	shown = shown[:min(len(shown), draftFiles)]
	var files []string
	for _, delta := range shown {
		paths, files = append(paths, delta.Path), append(files, delta.Mark+" "+s.shown(delta.Path))
		if delta.From != "" {
			paths = append(paths, delta.From)
		}
	}
	if more := len(deltas) - len(shown); more > 0 {
		files = append(files, fmt.Sprintf("and %d more, not shown", more))
	}
	return strings.Join(files, "\n"), paths
}

// without also drops a file that has become a hidden file's folder, or the reverse: to git, its name stands for both.
func without(deltas []git.Delta, isHidden func(git.Delta) bool) []git.Delta {
	holdsHidden := map[string]bool{}
	kept := slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool {
		hidden := isHidden(delta)
		for _, name := range []string{delta.Path, delta.From} {
			for dir := path.Dir(name); hidden && dir != "."; dir = path.Dir(dir) {
				holdsHidden[dir] = true
			}
		}
		return hidden
	})
	return slices.DeleteFunc(kept, func(delta git.Delta) bool { return holdsHidden[delta.Path] || holdsHidden[delta.From] })
}

// splitPatch returns a part for each file.
func splitPatch(patch string) []string {
	const start = "diff --git "
	parts := strings.Split("\n"+patch, "\n"+start)[1:]
	for n, part := range parts {
		parts[n] = start + part
	}
	return parts
}

// fitted cuts the longest patches first, so that a lock file cannot crowd out the rest.
func fitted(patches []string, budget int) string {
	patches = slices.SortedStableFunc(slices.Values(patches), func(a, b string) int { return len(a) - len(b) })
	for n, patch := range patches {
		if share := max(0, budget) / (len(patches) - n); len(patch) > share {
			patches[n] = patch[:strings.LastIndexByte(patch[:share], '\n')+1] + "[cut]"
		}
		budget -= len(patches[n])
	}
	return strings.Join(patches, "\n")
}

func tagged(tag, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "<" + tag + ">\n" + text + "\n</" + tag + ">\n"
}

// unfenced drops the code fence that some models put around a message all the same.
func unfenced(reply string) string {
	reply = strings.TrimSpace(reply)
	if inner, fenced := strings.CutSuffix(reply, "```"); fenced && strings.HasPrefix(inner, "```") {
		_, reply, _ = strings.Cut(inner, "\n")
	}
	return strings.TrimSpace(reply)
}
