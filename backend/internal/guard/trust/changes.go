package trust

import (
	"fmt"
	"slices"
	"strings"
)

// outline holds the parts of a definition that the user decided on, so that a later change can be described.
// They are digests, because a command may contain a secret.
type outline struct {
	Title   string            `json:"title"`
	Command string            `json:"command"`
	Written string            `json:"written"`
	Scripts map[string]string `json:"scripts,omitempty"`
}

func (t Trust) outline(d definition) outline {
	o := outline{Title: fmt.Sprintf("%s %q", d.Source, d.Name), Command: digest(d.Command), Written: digest(d.written), Scripts: map[string]string{}}
	for _, script := range d.scripts {
		name, _ := t.Workspace.Rel(script)
		o.Scripts[name] = scriptDigest(script)
	}
	return o
}

// since describes how a definition differs from those that the user decided on. Several hooks may share a title.
func (o outline) since(answered []outline) string {
	at := slices.IndexFunc(answered, func(old outline) bool { return old.Title == o.Title && old.Command == o.Command })
	switch {
	case len(answered) == 0: // an earlier release stored the answer
		return o.Title + " is new or has changed."
	case !slices.ContainsFunc(answered, func(old outline) bool { return old.Title == o.Title }):
		return o.Title + " is new."
	case at < 0:
		return o.Title + " has a new command or address."
	}
	var scripts []string
	for name, sum := range o.Scripts {
		if answered[at].Scripts[name] != sum {
			scripts = append(scripts, name)
		}
	}
	if slices.Sort(scripts); scripts == nil {
		return o.Title + " has new options."
	} else if answered[at].Written != o.Written {
		scripts = append(scripts, "its options")
	}
	return o.Title + " has changes in " + strings.Join(scripts, " and ") + "."
}
