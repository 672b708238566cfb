package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/textfile"
)

// Result is a file after its hunks.
type Result struct {
	Data           []byte
	Added, Removed int
	// Line is where the first change is, from 1.
	Line int
	// Notes report hunks that matched in more than one place.
	Notes []string
}

// Apply places every hunk in file, or says why one cannot be placed and what to send instead.
func Apply(file *textfile.File, hunks []Hunk) (Result, error) {
	p := placer{text: text{lines: make([]string, len(file.Lines))}}
	for i, l := range file.Lines {
		p.lines[i] = l.Text
	}
	for i, hunk := range hunks {
		p.name = fmt.Sprintf("hunk %d", i+1)
		if err := p.place(hunk); err != nil {
			return Result{}, fmt.Errorf("%s %w", p.name, err)
		}
	}
	if len(p.appended) > 0 {
		p.change(len(p.lines), len(p.lines), p.appended)
	}
	data, err := file.Replace(p.changes...)
	result := Result{Data: data, Notes: p.notes}
	for _, change := range slices.Backward(p.changes) {
		result.Added += len(change.Lines)
		result.Removed += change.End - change.Start
		result.Line = change.Start + 1
	}
	return result, err
}

// placer goes down a file, turning hunks into changes.
type placer struct {
	text
	name       string // of the hunk being placed
	matched    int    // the line after the last hunk, context included
	changed    int    // the line after the last change
	lastAnchor int    // its line, from 1
	changes    []textfile.Change
	appended   []string
	notes      []string
}

func (p *placer) change(start, end int, lines []string) {
	p.changes, p.changed = append(p.changes, textfile.Change{Start: start, End: end, Lines: lines}), end
	p.matched = max(p.matched, end)
}

func (p *placer) place(hunk Hunk) error {
	anchor, err := p.followAnchors(hunk.anchors)
	if err != nil {
		return err
	}
	if bare := hunk.withoutSpare(); len(bare.before()) == 0 {
		return p.insert(bare, anchor)
	}
	hunk, fits := p.closestFits(hunk, anchor)
	switch {
	case len(fits) == 0:
		return p.explainMiss(hunk, anchor)
	case len(fits) > 1 && len(anchor) == 0 && p.matched == 0:
		return fmt.Errorf(`matches in several places, at %s. Add context lines, or an "@@ line" that names the function or class above the one you mean`, lineList(fits))
	}
	if err := p.checkOrder(hunk, anchor); err != nil {
		return err
	}
	p.noteOthers("fits", fits)
	p.record(hunk, fits[0])
	return nil
}

// insert places a hunk of additions alone.
func (p *placer) insert(hunk Hunk, anchor []int) error {
	switch {
	case hunk.numbered && len(p.lines) > 0:
		return errors.New("has only line numbers to place it by, and they are not used. Add the lines around it as context")
	case len(anchor) == 0:
		p.appended = append(p.appended, hunk.after()...)
	case anchor[0]+1 < p.changed:
		return fmt.Errorf("has its anchor at line %d, %s", anchor[0]+1, outOfOrder)
	default:
		p.noteOthers("has its anchor", anchor)
		p.change(anchor[0]+1, anchor[0]+1, hunk.after())
	}
	return nil
}

// checkOrder refuses a hunk whose new anchor points at a place that earlier hunks have passed.
// Its fit further down would lie in some other function.
func (p *placer) checkOrder(hunk Hunk, anchor []int) error {
	if len(anchor) == 0 || anchor[0]+1 == p.lastAnchor {
		return nil
	}
	if p.lastAnchor = anchor[0] + 1; anchor[0] < p.changed {
		if fits := p.find(hunk.before(), anchor[0]); fits[0] < p.changed {
			return fmt.Errorf("matches below its anchor at line %d, %s", fits[0]+1, outOfOrder)
		}
	}
	return nil
}

// closestFits loosens the comparison until the hunk fits, with or without its spare lines.
func (p *placer) closestFits(hunk Hunk, anchor []int) (Hunk, []int) {
	for s := range strictnesses {
		for _, reading := range []Hunk{hunk, hunk.withoutSpare()} {
			if fits := p.fits(reading, anchor, s); len(fits) > 0 {
				return reading, fits
			}
		}
	}
	return hunk.withoutSpare(), nil
}

// fits returns the places where the hunk could start, best first.
func (p *placer) fits(hunk Hunk, anchor []int, s strictness) []int {
	run := hunk.before()
	// Context may repeat the end of the last hunk, or the anchor, but a fit beyond them is preferred.
	earliest, preferred := p.changed, p.matched
	if len(anchor) > 0 {
		earliest, preferred = max(earliest, anchor[0]), max(preferred, anchor[0])
		if hunk.lines[0].op != kept {
			preferred = max(preferred, anchor[0]+1)
		}
	}
	if hunk.atEnd {
		return p.fitAtEnd(run, earliest)
	}
	overlapping := slices.DeleteFunc(p.index(s).find(run, earliest), func(at int) bool { return at >= preferred })
	return append(p.index(s).find(run, preferred), overlapping...)
}

// fitAtEnd lets blank lines follow the run, since they are easy to overlook.
func (p *placer) fitAtEnd(run []string, earliest int) []int {
	for end := len(p.lines); end-len(run) >= earliest; end-- {
		if p.matching(run, end-len(run)) == len(run) {
			return []int{end - len(run)}
		}
		if strings.TrimSpace(p.lines[end-1]) != "" {
			break
		}
	}
	return nil
}

// matching counts the lines of run that fit at start, however loosely, before one does not.
func (t *text) matching(run []string, start int) int {
	for i, want := range run {
		if start+i >= len(t.lines) || anyPunctuation.key(want) != anyPunctuation.key(t.lines[start+i]) {
			return i
		}
	}
	return len(run)
}

func (p *placer) noteOthers(verb string, places []int) {
	if len(places) > 1 {
		p.notes = append(p.notes, fmt.Sprintf("%s was placed by line %d, but also %s at other places: %s (numbered as before the patch). Check that the first was meant.",
			p.name, places[0]+1, verb, lineList(places[1:])))
	}
}

// record makes a change of each run of removed and added lines. Context is never rewritten.
func (p *placer) record(hunk Hunk, at int) {
	lines := reindent(hunk.lines, p.lines[at:])
	for i := 0; i < len(lines); {
		if lines[i].op == kept {
			i, at = i+1, at+1
			continue
		}
		start := at
		var additions []string
		for ; i < len(lines) && lines[i].op != kept; i++ {
			if lines[i].op == added {
				additions = append(additions, lines[i].text)
			} else {
				at++
			}
		}
		p.change(start, at, additions)
	}
	p.matched = max(p.matched, at)
}
