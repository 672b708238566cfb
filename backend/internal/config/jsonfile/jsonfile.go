// Package jsonfile reads and updates the small, versioned JSON files that people may also edit.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bottega/backend/fault"
	"bottega/backend/internal/atomicfile"
)

const formatVersion = 1

var errNewer = errors.New("this was written by a newer version of Bottega; update Bottega to use it")

// File is the path of a JSON object: comments, trailing commas and a BOM are fine.
type File string

// Read fills into, and leaves it alone when there is no file. What is wrong inside the file is a Fault.
func (f File) Read(into any) error {
	_, err := f.Load(into)
	return err
}

// Load is Read for a caller that has more to check.
func (f File) Load(into any) (Document, error) {
	document, err := f.parse()
	if err != nil {
		return document, err
	}
	return document, document.decode(into)
}

func (f File) parse() (Document, error) {
	document := Document{file: f}
	data, err := os.ReadFile(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return document, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return document, fmt.Errorf("%s: %w", f, err)
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	// A last line that is a comment needs its newline.
	document.text = append(bytes.TrimRight(data, "\r\n"), '\n')
	if hujson.Extra(document.text).IsValid() {
		document.text = append(bytes.TrimLeft(document.text, " \t\r\n"), "{\n}\n"...)
	}
	if at := bytes.IndexFunc(document.text, func(r rune) bool { return r == utf8.RuneError || r == 0 }); at >= 0 && (document.text[at] == 0 || !utf8.Valid(document.text)) {
		return document, document.problemAt(at, "this is not UTF-8 text; save the file as UTF-8")
	}
	if err := document.checkLimits(); err != nil {
		return document, err
	}
	if document.root, err = hujson.Parse(document.text); err != nil {
		return document, document.syntaxProblem(err)
	}
	if document.root.Value.Kind() != '{' {
		return document, document.problemAt(document.root.StartOffset, "the file must be an object in { }")
	}
	return document, nil
}

func (d Document) decode(into any) error {
	standard := d.root.Clone()
	standard.Standardize()
	data := standard.Pack()
	var header struct {
		Version int `json:"version"`
	}
	err := json.Unmarshal(data, &header)
	if err == nil && header.Version > formatVersion {
		return d.Locate(At("/version", errNewer))
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return d.typeProblem(wrong)
	} else if err != nil {
		return d.Locate(err)
	}
	return nil
}

// Seed writes the file if there is none.
func (f File) Seed(data []byte) error {
	return f.locked(func() error {
		if _, err := os.Lstat(string(f)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return f.replace(data)
	})
}

func (f File) locked(work func() error) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(string(f)), ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// Update reads the file into current, then sets the members that change returns, if any. Only what differs
// from current is written, at any depth, and a file that cannot be read is never overwritten.
// If current has a Tidy method, that is called first, and what it does counts as no change.
func (f File) Update(current any, change func() map[string]any) error {
	return f.locked(func() error { return f.update(current, change) })
}

// Renew is Update for a file that only Bottega writes. A damaged file is renamed, and a new one is started.
func (f File) Renew(current any, change func() map[string]any) error {
	return f.locked(func() error {
		trial := reflect.New(reflect.TypeOf(current).Elem()).Interface() // a failed read may leave a part behind
		if found, ok := errors.AsType[Fault](f.Read(trial)); ok && found.Message != errNewer.Error() {
			if _, err := fault.SetAside(string(f)); err != nil {
				return errors.Join(found, err)
			}
		}
		return f.update(current, change)
	})
}

func (f File) update(current any, change func() map[string]any) error {
	document, err := f.Load(current)
	if err != nil {
		return err
	}
	if untidy, ok := current.(interface{ Tidy() }); ok {
		untidy.Tidy()
	}
	read, err := valueOf(current)
	if err != nil {
		return err
	}
	members := change()
	if members == nil {
		return nil
	}
	members["version"] = formatVersion
	needsLayout := false
	for _, name := range slices.Sorted(maps.Keys(members)) {
		reshaped, err := document.set(read, name, members[name])
		if err != nil {
			return fmt.Errorf("%s: %w", f, err)
		}
		needsLayout = needsLayout || reshaped
	}
	if !needsLayout {
		return f.replace(document.root.Pack())
	}
	original := slices.Clone(document.text) // Format writes into it
	document.root.Format()
	return f.replace(indentedLike(original, document.root.Pack()))
}

// indentedLike gives a text that is indented with tabs the indentation of another.
func indentedLike(model, text []byte) (indented []byte) {
	unit := []byte("\t")
	for line := range bytes.Lines(model) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(`"`)) {
			unit = line[:len(line)-len(rest)]
			break
		}
	}
	for line := range bytes.Lines(text) {
		rest := bytes.TrimLeft(line, "\t")
		indented = append(append(indented, bytes.Repeat(unit, len(line)-len(rest))...), rest...)
	}
	return indented
}

// set reports whether it has done more than replace plain values, so that the file needs laying out.
func (d *Document) set(read hujson.Value, name string, to any) (reshaped bool, err error) {
	value, err := valueOf(to)
	if err != nil {
		return false, err
	}
	steps := place{written: d.root, read: read}.setMember(name, name, value)
	data, err := indented(steps)
	if err != nil || len(steps) == 0 {
		return false, err
	}
	reshaped = slices.ContainsFunc(steps, func(step operation) bool {
		return step.Op != "replace" || bytes.ContainsAny(bytes.TrimSpace(step.Value)[:1], "{[")
	})
	return reshaped, d.root.Patch(data)
}

func valueOf(value any) (hujson.Value, error) {
	data, err := indented(value)
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(data)
}

// indented leaves the & of an address as people write it.
func indented(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// replace writes atomically, with mode 0600, and through a link, as dotfile managers make them.
func (f File) replace(data []byte) error {
	path := string(f)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicfile.Write(path, data)
}
