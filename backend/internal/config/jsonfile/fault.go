package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// Fault is an error in a file. Line counts from 1.
type Fault struct {
	File    File
	Line    int
	Message string
}

func (f Fault) Error() string { return fmt.Sprintf("%s, line %d: %s", f.File, f.Line, f.Message) }

// At says that err, if there is one, concerns the value at a JSON pointer, or the member within it that err names.
func At(pointer string, err error) error {
	if err == nil {
		return nil
	}
	return placed{err, pointer}
}

type placed struct {
	error
	pointer string
}

func (p placed) Unwrap() error { return p.error }

// Document is a file that has been parsed.
type Document struct {
	file File
	text []byte
	root hujson.Value
}

func (d Document) problemAt(offset int, format string, args ...any) Fault {
	return Fault{d.file, 1 + bytes.Count(d.text[:min(offset, len(d.text))], []byte("\n")), fmt.Sprintf(format, args...)}
}

// Locate finds the line of an error about the document's values.
func (d Document) Locate(err error) Fault {
	within := &d.root
	if at, ok := errors.AsType[placed](err); ok && d.root.Find(at.pointer) != nil {
		within = d.root.Find(at.pointer)
	}
	offset, _ := bestMatch(within, spaced(err.Error()))
	return d.problemAt(offset, "%s", err)
}

func spaced(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", " ")) }

// bestMatch finds the member whose name, value and parents a message mentions most.
func bestMatch(value *hujson.Value, message string) (offset, score int) {
	offset = value.StartOffset
	consider := func(at, points int) {
		if points > score {
			offset, score = at, points
		}
	}
	switch v := value.Value.(type) {
	case hujson.Literal:
		if v.Kind() == '"' && strings.Contains(message, spaced(strconv.Quote(v.String()))) {
			score = 1
		}
	case *hujson.Array:
		for n := range v.Elements {
			consider(bestMatch(&v.Elements[n], message))
		}
	case *hujson.Object:
		for n, member := range v.Members {
			at, points := bestMatch(&v.Members[n].Value, message)
			if regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(spaced(nameOf(member))) + `($|\W)`).MatchString(message) {
				points += 2
			}
			consider(at, points)
		}
	}
	return offset, score
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// syntaxProblem takes the line out of hujson's message, which is the only place that has it.
func (d Document) syntaxProblem(err error) Fault {
	fault, column := Fault{File: d.file, Line: 1}, 0
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &fault.Line, &column)
	fault.Line = min(fault.Line, bytes.Count(d.text, []byte("\n")))
	cause := errors.Unwrap(err)
	if cause == nil {
		cause = err
	}
	fault.Message = fmt.Sprintf("not valid JSON at column %d: %v", column, cause)
	if strings.Contains(fault.Message, "after object value") {
		fault.Message += "; a comma may be missing before this"
	} else if strings.Contains(fault.Message, `\`) {
		fault.Message += `; write each \ as \\`
	}
	return fault
}

func (d Document) typeProblem(wrong *json.UnmarshalTypeError) Fault {
	const object, list, text, number = "an object in { }", "a list in [ ]", "text in quotes", "a number"
	wanted, known := map[reflect.Kind]string{
		reflect.String: text, reflect.Bool: "true or false", reflect.Float64: number, reflect.Slice: list, reflect.Map: object, reflect.Struct: object,
	}[wrong.Type.Kind()]
	if !known {
		wanted = "a whole number"
	}
	found, known := map[string]string{"string": text, "number": number, "bool": "true or false", "array": "a list", "object": "an object"}[wrong.Value]
	if !known {
		found = strings.TrimPrefix(wrong.Value, "number ")
	}
	name := wrong.Field
	if name == "" {
		name = "the file"
	}
	return d.problemAt(int(wrong.Offset), "%s must be %s, not %s", name, wanted, found)
}
