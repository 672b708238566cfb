package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// placeStreamed does what the scripts of a page streamed by React would. Such a page sends each late part
// hidden at its end, with the id S:n, for the place that a template with the id B:n or P:n marks.
func placeStreamed(document *html.Node) {
	places := map[string]*html.Node{}
	for _, place := range all(document, is("template")) {
		if kind, number, _ := strings.Cut(attribute(place, "id"), ":"); kind == "B" || kind == "P" {
			places["S:"+number] = place
		}
	}
	for _, part := range all(document, func(n *html.Node) bool { return places[attribute(n, "id")] != nil }) {
		if place := places[attribute(part, "id")]; !slices.Contains(slices.Collect(place.Ancestors()), part) {
			part.Parent.RemoveChild(part)
			part.Attr = nil
			place.Parent.InsertBefore(part, place)
		}
	}
}

// fitTable keeps cells apart. The converter gives up on a table that has more than lines of text in a cell, and runs its cells together.
func fitTable(table *html.Node) {
	inner := all(table, is("table"))
	for _, other := range inner {
		fitTable(other)
	}
	blocks := is("ul", "ol", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6")
	holdsData := len(all(table, is("th"))) > 0 || len(all(table, blocks)) == 0
	isGrid := holdsData && len(inner) == 0 && attribute(table, "role") != "presentation" && !inside(table, "a", "b", "strong", "em", "i", "del", "s", "strike")
	if !isGrid {
		for _, cell := range all(table, isOwnCell(table)) {
			cell.Data = "div"
		}
		return
	}
	for _, n := range slices.Collect(table.Descendants()) {
		switch {
		case is("li")(n):
			n.InsertBefore(&html.Node{Type: html.TextNode, Data: "• "}, n.FirstChild)
			n.AppendChild(&html.Node{Type: html.ElementNode, Data: "br"})
			n.Data = "span"
		case blocks(n):
			n.Data = "div"
		}
	}
}

// isOwnCell matches the cells of a table, and not those of one within it.
func isOwnCell(table *html.Node) matcher {
	return func(n *html.Node) bool {
		return is("td", "th")(n) && n.Parent.Parent != nil && n.Parent.Parent.Parent == table
	}
}
