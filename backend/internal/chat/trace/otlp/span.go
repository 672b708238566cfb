package otlp

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"time"
)

// Span is one operation of a trace.
type Span struct {
	Name       string
	Start, End time.Time
	// Attributes are strings and ints.
	Attributes map[string]any
	// Client is set on a call to another service.
	Client bool
	// Error describes a failure, and ErrorType is one of a few names by which failures can be counted.
	Error, ErrorType string

	trace, id, parent string
}

// NewTrace starts the root span of a trace.
func NewTrace(name string) Span {
	return Span{Name: name, Start: time.Now(), trace: randomID(16), id: randomID(8)}
}

// Child is a span inside s.
func (s Span) Child(name string, start, end time.Time) Span {
	return Span{Name: name, Start: start, End: end, trace: s.trace, id: randomID(8), parent: s.id}
}

func randomID(size int) string {
	id := make([]byte, size)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}

type object = map[string]any

// The numbers of OTLP's enumerations.
const (
	kindInternal = 1
	kindClient   = 3
	statusError  = 2
)

func (s Span) encode() object {
	span := object{
		"traceId": s.trace, "spanId": s.id, "parentSpanId": s.parent, "name": s.Name, "kind": kindInternal,
		"startTimeUnixNano": strconv.FormatInt(s.Start.UnixNano(), 10), "endTimeUnixNano": strconv.FormatInt(s.End.UnixNano(), 10),
		"attributes": encodeAttributes(s.Attributes),
	}
	if s.Client {
		span["kind"] = kindClient
	}
	if s.Error != "" {
		span["status"] = object{"code": statusError, "message": s.Error}
		span["attributes"] = append(encodeAttributes(s.Attributes), encodeAttributes(object{"error.type": cmp.Or(s.ErrorType, "_OTHER")})...)
	}
	return span
}

func encodeAttributes(attributes map[string]any) []object {
	var list []object
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		value := object{"stringValue": attributes[key]}
		if number, ok := attributes[key].(int); ok {
			value = object{"intValue": strconv.Itoa(number)}
		}
		list = append(list, object{"key": key, "value": value})
	}
	return list
}
