package jsonfile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"bottega/backend/internal/clip"
)

// IgnoredKeys are the members that have no effect when the document is read into a value of this type.
func (d Document) IgnoredKeys(into reflect.Type) []Fault { return d.ignoredKeys(d.root, into) }

func (d Document) ignoredKeys(value hujson.Value, into reflect.Type) (faults []Fault) {
	for into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	if reflect.PointerTo(into).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	if list, ok := value.Value.(*hujson.Array); ok && into.Kind() == reflect.Slice {
		for _, element := range list.Elements {
			faults = append(faults, d.ignoredKeys(element, into.Elem())...)
		}
	}
	object, ok := value.Value.(*hujson.Object)
	if !ok || into.Kind() != reflect.Struct && into.Kind() != reflect.Map {
		return faults
	}
	names, types := membersOf(into)
	for n, member := range object.Members {
		name, offset := nameOf(member), member.Name.StartOffset
		if slices.ContainsFunc(object.Members[:n], func(other hujson.ObjectMember) bool { return nameOf(other) == name }) {
			faults = append(faults, d.problemAt(offset, "%q appears twice; remove one", name))
		}
		if into.Kind() == reflect.Map {
			faults = append(faults, d.ignoredKeys(member.Value, into.Elem())...)
		} else if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
			faults = append(faults, d.ignoredKeys(member.Value, types[at])...)
		} else if at := slices.IndexFunc(names, func(known string) bool { return isSimilar(known, name) }); at >= 0 {
			faults = append(faults, d.problemAt(offset, "%q is an unknown setting and is ignored; did you mean %q?", name, names[at]))
		} else {
			faults = append(faults, d.problemAt(offset, "%q is an unknown setting and is ignored", name))
		}
	}
	return faults
}

// isSimilar reports whether two names differ only in case, separators, or a letter or two in one place.
func isSimilar(a, b string) bool {
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	a, b = bare.Replace(strings.ToLower(a)), bare.Replace(strings.ToLower(b))
	return clip.DiffSize(a, b) <= 2
}

func membersOf(t reflect.Type) (names []string, types []reflect.Type) {
	if t.Kind() != reflect.Struct {
		return nil, nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names, types = append(names, name), append(types, field.Type)
		}
	}
	return names, types
}
