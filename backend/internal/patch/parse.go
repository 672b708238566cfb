package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/clip"
)

const (
	beginMarker = "*** Begin Patch"
	endMarker   = "*** End Patch"
	moveMarker  = "*** Move to:"
	eofMarker   = "*** End of File"
)

// Parse reads a patch. What surrounds it, such as a code fence or a heredoc, is skipped.
func Parse(text string) ([]Section, error) {
	p := parser{lines: splitLines(text)}
	var sections []Section
	for {
		begun, err := p.skipToBegin()
		if err != nil {
			return nil, err
		}
		if !begun {
			break
		}
		more, err := p.sections()
		if err != nil {
			return nil, err
		}
		sections = append(sections, more...)
	}
	if len(sections) == 0 {
		return nil, fmt.Errorf("the patch names no file. Send %q, then sections such as \"*** Update File: path\", then %q", beginMarker, endMarker)
	}
	return sections, nil
}

// splitLines takes off what the first marker shows to be on every line: indentation, or a CR.
func splitLines(text string) []string {
	lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	first := slices.IndexFunc(lines, func(l string) bool { return isMarker(strings.TrimSpace(l), beginMarker) })
	if first < 0 {
		return lines
	}
	indent, crlf := indentOf(lines[first]), strings.HasSuffix(lines[first], "\r")
	lines[first] = beginMarker
	if first+1 == len(lines) || indentOf(lines[first+1]) != indent {
		indent = ""
	}
	for i, l := range lines {
		if lines[i] = strings.TrimPrefix(l, indent); crlf {
			lines[i] = strings.TrimSuffix(lines[i], "\r")
		}
	}
	return lines
}

func isMarker(l, marker string) bool {
	rest, found := strings.CutPrefix(l, marker)
	return found && strings.Trim(rest, " \t\r*") == ""
}

type parser struct {
	lines []string
	at    int
}

func (p *parser) more() bool   { return p.at < len(p.lines) }
func (p *parser) line() string { return p.lines[p.at] }

// inBody reports whether the current line still belongs to the section being read.
func (p *parser) inBody() bool {
	return p.more() && (!strings.HasPrefix(p.line(), "*** ") || isMarker(p.line(), eofMarker))
}

func (p *parser) fail(advice string) error {
	return fmt.Errorf("line %d of the patch, %q, %s", p.at+1, clip.Head(p.line(), maxQuoted), advice)
}

// skipToBegin refuses to pass over a line that looks like part of a patch.
func (p *parser) skipToBegin() (found bool, err error) {
	for ; p.more(); p.at++ {
		l := p.line()
		switch {
		case isMarker(l, beginMarker):
			p.at++
			return true, nil
		case isMarker(l, endMarker):
		case strings.HasPrefix(l, "*** ") || strings.HasPrefix(l, "@@") || strings.HasPrefix(l, "+"):
			return false, p.fail(fmt.Sprintf("is outside the patch. Put every section between a line %q and a line %q", beginMarker, endMarker))
		}
	}
	return false, nil
}

func (p *parser) sections() ([]Section, error) {
	var sections []Section
	for p.more() {
		switch l := p.line(); {
		case isMarker(l, endMarker):
			return sections, nil
		case strings.TrimSpace(l) == "":
			p.at++
		default:
			section, err := p.section()
			if err != nil {
				return nil, err
			}
			sections = append(sections, section)
		}
	}
	return nil, errors.New(`the patch has no line "` + endMarker + `", so it may have been cut short. Send it again, whole or as smaller patches`)
}

func (p *parser) section() (section Section, err error) {
	for _, action := range []Action{Add, Delete, Update} {
		marker := "*** " + string(action) + " File:"
		if !strings.HasPrefix(p.line(), marker) {
			continue
		}
		section.Action = action
		if section.Path, err = p.path(marker); err != nil {
			return section, err
		}
		switch action {
		case Add:
			section.Content, err = p.content()
		case Update:
			err = p.update(&section)
		}
		return section, err
	}
	return section, p.fail(`should be "*** Add File: path", "*** Update File: path", "*** Delete File: path" (which takes no lines) or "` + endMarker + `"`)
}

func (p *parser) path(marker string) (string, error) {
	path := strings.TrimSpace(strings.TrimPrefix(p.line(), marker))
	if path == "" || strings.ContainsRune(path, 0) {
		return "", p.fail("needs a path after the colon")
	}
	p.at++
	return path, nil
}

func (p *parser) content() (string, error) {
	var content strings.Builder
	gap := ""
	for ; p.inBody(); p.at++ {
		switch l := p.line(); {
		case strings.HasPrefix(l, "+"):
			content.WriteString(gap + l[1:] + "\n")
			gap = ""
		case strings.TrimSpace(l) == "":
			gap += "\n"
		case isMarker(l, eofMarker) || isMarker(l, "@@") || strings.HasPrefix(l, "@@ -0,0 "):
		case strings.HasPrefix(l, noNewlineNote):
			p.at++
			return strings.TrimSuffix(content.String(), "\n"), nil
		default:
			return "", p.fail(`must start with "+", as every line of an added file does`)
		}
	}
	return content.String(), nil
}

func (p *parser) update(section *Section) (err error) {
	header := p.at - 1
	if p.more() && strings.HasPrefix(p.line(), moveMarker) {
		if section.MoveTo, err = p.path(moveMarker); err != nil {
			return err
		}
	}
	if section.Hunks, err = p.hunks(); err != nil {
		return err
	}
	changes := func(h Hunk) bool { return slices.ContainsFunc(h.lines, func(l line) bool { return l.op != kept }) }
	if p.more() && section.MoveTo == "" && !slices.ContainsFunc(section.Hunks, changes) {
		p.at = header
		return p.fail(`changes nothing. Give it a hunk with "-" or "+" lines`)
	}
	return nil
}
