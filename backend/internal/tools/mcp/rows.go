package mcp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/mcp"
)

const (
	maxRows     = 100
	maxRowValue = 2000
)

// rows lists every leaf of a JSON value under its path, such as labels[0].name.
func rows(value any) (all []event.McpValue) {
	var visit func(path string, value any)
	visit = func(path string, value any) {
		members, _ := value.(map[string]any)
		items, _ := value.([]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			visit(strings.TrimPrefix(path+"."+name, "."), members[name])
		}
		for n, item := range items {
			visit(fmt.Sprintf("%s[%d]", path, n), item)
		}
		if len(members)+len(items) == 0 && (path != "" || value != nil && members == nil) {
			all = append(all, event.McpValue{Name: path, Value: mcp.Text(value)})
		}
	}
	visit("", value)
	return all
}

// brief cuts rows down for a card, which is stored with the chat.
func brief(all []event.McpValue) []event.McpValue {
	if more := len(all) - maxRows; more > 0 {
		all = append(all[:maxRows:maxRows], event.McpValue{Name: "…", Value: fmt.Sprintf("%d more", more)})
	}
	for n, row := range all {
		all[n] = event.McpValue{Name: clip.Head(row.Name, maxRowValue), Value: clip.Head(row.Value, maxRowValue)}
	}
	return all
}

// lines omits nothing, and indents a value's continuation lines so that they cannot be mistaken for other rows.
func lines(all []event.McpValue) string {
	var written []string
	for _, row := range all {
		written = append(written, strings.ReplaceAll(row.Name+": "+row.Value, "\n", "\n    "))
	}
	return strings.Join(written, "\n")
}
