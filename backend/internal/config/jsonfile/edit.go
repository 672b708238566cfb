package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// operation is a step of a JSON Patch, through which hujson keeps comments with their members.
type operation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	From  string          `json:"from,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
}

func below(pointer, name string) string {
	return pointer + "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(name)
}

// place holds a value both as written in the file and as the program read it.
// Anything only in the written form, such as an unknown member or a default value, must be preserved.
type place struct {
	pointer       string
	written, read hujson.Value
}

func member(object hujson.Value, name string) (value hujson.Value, found bool) {
	if at := object.Find(below("", name)); at != nil {
		return *at, true
	}
	return hujson.Value{Value: hujson.Literal("null")}, false
}

func same(a, b hujson.Value) bool {
	a, b = a.Clone(), b.Clone()
	a.Minimize()
	b.Minimize()
	return bytes.Equal(a.Pack(), b.Pack())
}

// duplicates are the written members of one name. A patch reaches the first, and a reader takes the last.
func (p place) duplicates(name string) (duplicates []hujson.Value) {
	for _, member := range p.written.Value.(*hujson.Object).Members {
		if nameOf(member) == name {
			duplicates = append(duplicates, member.Value)
		}
	}
	return duplicates
}

func removals(path string, count int) []operation {
	return slices.Repeat([]operation{{Op: "remove", Path: path}}, count)
}

// setMember returns the fewest steps that make the member named from hold a value under a name, so that the comments inside it stay.
func (p place) setMember(from, name string, value hujson.Value) []operation {
	path, duplicates := below(p.pointer, name), p.duplicates(from)
	read, wasRead := member(p.read, from)
	switch {
	case from == name && wasRead && same(read, value):
		return nil
	case len(duplicates) == 0:
		return []operation{{Op: "add", Path: path, Value: value.Pack()}}
	}
	steps := removals(below(p.pointer, from), len(duplicates)-1)
	if from != name {
		steps = append(steps, operation{Op: "move", From: below(p.pointer, from), Path: path})
	}
	return append(steps, place{path, duplicates[len(duplicates)-1], read}.change(value)...)
}

func (p place) change(value hujson.Value) []operation {
	if same(p.read, value) {
		return nil
	}
	// An empty one is replaced whole, which lays it out better.
	if len(bytes.Trim(p.written.Pack(), "{}[] \t\r\n")) > 0 && p.written.Value.Kind() == value.Value.Kind() {
		switch now := value.Value.(type) {
		case *hujson.Object:
			return p.changeObject(value)
		case *hujson.Array:
			return p.changeList(now.Elements)
		}
	}
	return []operation{{Op: "replace", Path: p.pointer, Value: value.Pack()}}
}

// missing names the members of one object that another lacks.
func missing(of, from hujson.Value) (names []string) {
	if object, ok := of.Value.(*hujson.Object); ok {
		for _, own := range object.Members {
			if _, found := member(from, nameOf(own)); !found {
				names = append(names, nameOf(own))
			}
		}
	}
	return names
}

func (p place) changeObject(value hujson.Value) (steps []operation) {
	gone, added := missing(p.read, value), missing(value, p.read)
	for _, now := range value.Value.(*hujson.Object).Members {
		from := nameOf(now)
		// An entry that replaces exactly one other is treated as a rename.
		if len(gone) == 1 && slices.Equal(added, []string{from}) && now.Value.Value.Kind() == '{' && p.duplicates(from) == nil {
			from, gone = gone[0], nil
		}
		steps = append(steps, p.setMember(from, nameOf(now), now.Value)...)
	}
	for _, written := range p.written.Value.(*hujson.Object).Members {
		name := nameOf(written)
		_, stays := member(value, name)
		// A reader takes a field's name in any case.
		if !stays && slices.ContainsFunc(gone, func(other string) bool { return strings.EqualFold(other, name) }) {
			steps = append(steps, removals(below(p.pointer, name), 1)...)
		}
	}
	return steps
}

func (p place) changeList(now []hujson.Value) (steps []operation) {
	path := func(n int) string { return p.pointer + "/" + strconv.Itoa(n) }
	var was []place
	for n, written := range p.written.Value.(*hujson.Array).Elements {
		read, _ := member(p.read, strconv.Itoa(n))
		was = append(was, place{written: written, read: read})
	}
	isGone := func(old place) bool {
		return !slices.ContainsFunc(now, func(element hujson.Value) bool { return identity(old.read) == identity(element) })
	}
	for n, element := range now {
		at := n + slices.IndexFunc(was[n:], func(old place) bool { return identity(old.read) == identity(element) })
		if at < n && n < len(was) && isGone(was[n]) {
			at = n // it has been changed or renamed where it stands
		}
		if at < n {
			steps, was = append(steps, operation{Op: "add", Path: path(n), Value: element.Pack()}), slices.Insert(was, n, place{})
			continue
		}
		old := was[at]
		if old.pointer = path(n); at > n {
			steps, was = append(steps, operation{Op: "move", From: path(at), Path: path(n)}), slices.Insert(slices.Delete(was, at, at+1), n, old)
		}
		steps = append(steps, old.change(element)...)
	}
	return append(steps, removals(path(len(now)), len(was)-len(now))...)
}

// identity tells which element of a list is which: an object by its name, and a literal by itself.
func identity(element hujson.Value) string {
	if name := element.Find("/name"); name != nil {
		element = *name
	}
	literal, _ := element.Value.(hujson.Literal)
	return string(literal)
}
