package editor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/editor/predict"
	"bottega/backend/internal/llm/fim"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

const (
	maxOpenFiles, maxDefinitions, maxProblems = 3, 3, 5
	// problemReach is how many lines from the cursor a problem may lie.
	problemReach      = 30
	definitionTimeout = 2 * time.Second
)

// gatheredContext is gathered once per line, so that every keystroke in the line sends the same context and hits the server's cache.
type gatheredContext struct {
	sync.Mutex
	path     string
	line     int
	files    []fim.File
	problems string
	// definitions are the latest that were found, and asked has the names of the line that have been looked up.
	definitions []fim.File
	asked       map[string]bool
}

func (p *Predictions) scene(place editorapi.PredictionPlace, scene predict.Scene, edits []predict.Edit, sendable func(string) bool) predict.Scene {
	m := &p.gatheredContext
	m.Lock()
	defer m.Unlock()
	if m.path != place.Path || m.line != place.Line {
		m.path, m.line, m.asked = place.Path, place.Line, map[string]bool{}
		m.files, m.problems = p.openFiles(place, sendable), p.problems(place)
	}
	for name, at := range predict.Names(scene.Text, scene.Cursor) {
		if position := positionOf(scene.Text, at); !m.asked[name] && p.options.Open.isServed(place.Path) {
			m.asked[name] = true
			go fault.Contained("looking up a definition for a suggestion", func() { p.define(place.Path, position) })()
		}
	}
	// A file may have been hidden since it was gathered.
	scene.Files = slices.DeleteFunc(slices.Concat(m.files, m.definitions), func(file fim.File) bool { return !sendable(file.Name) })
	scene.Problems = m.problems
	return scene.WithEdits(slices.DeleteFunc(edits, func(edit predict.Edit) bool { return !sendable(edit.Path) }))
}

func (p *Predictions) openFiles(place editorapi.PredictionPlace, sendable func(string) bool) (files []fim.File) {
	for _, name := range place.Open {
		if len(files) < maxOpenFiles && name != place.Path && sendable(name) {
			if text := predict.Excerpt(p.read(name), 0); text != "" {
				files = append(files, fim.File{Name: name, Text: text})
			}
		}
	}
	return files
}

// problems leaves out those of the cursor's line, which is only half written.
func (p *Predictions) problems(place editorapi.PredictionPlace) (text string) {
	count := 0
	for _, problem := range p.options.Servers.Problems().List {
		line := problem.Range.Start.Line
		if distance := max(line-place.Line, place.Line-line); problem.Path == place.Path && distance > 0 && distance <= problemReach && count < maxProblems {
			text, count = text+fmt.Sprintf("line %d: %s\n", line, clip.Line(problem.Message, 200)), count+1
		}
	}
	return text
}

// define looks up definitions in the background. Its results go with later requests.
func (p *Predictions) define(name string, at lspapi.Position) {
	ctx, cancel := context.WithTimeout(context.Background(), definitionTimeout)
	defer cancel()
	found, _ := p.options.Servers.Definition(ctx, name, at) // the status bar says what is wrong with a server
	if len(found.List) == 0 {
		return
	}
	where := found.List[0]
	if line := where.Range.Start.Line; where.Path == name && line <= at.Line && line > at.Line-problemReach || !p.options.Sendable(where.Path) {
		return
	}
	text := p.read(where.Path)
	definition := fim.File{Name: where.Path, Text: predict.Excerpt(text, protocol.Offset(text, where.Range.Start))}
	m := &p.gatheredContext
	m.Lock()
	defer m.Unlock()
	if definition.Text != "" && !slices.Contains(m.definitions, definition) {
		m.definitions = append(m.definitions[max(0, len(m.definitions)-maxDefinitions+1):], definition)
	}
}

func (o *Open) isServed(path string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.byPath[path] != nil && o.byPath[path].served
}
