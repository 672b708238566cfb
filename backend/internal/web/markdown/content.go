package markdown

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxSpan bounds the cells that one cell may stand for.
const maxSpan = 30

type matcher func(*html.Node) bool

// mainContent goes by the page's own structure. Scoring text, as reader modes do, drops the code and tables of reference pages.
func mainContent(document *html.Node, address *url.URL) *html.Node {
	placeStreamed(document)
	remove(all(document, isCode))
	total := weight(document)
	remove(all(document, func(n *html.Node) bool { return isUnseen(n, total) }))
	root, whole := document, weight(document)
	for _, candidate := range []matcher{isMain, is("article"), named("content", "main", "main-content")} {
		// Menus can outweigh a short page, so a page's own <main> needs no minimum share of the text.
		if found := all(root, candidate); len(found) == 1 && weight(found[0]) > 0 && (isMain(found[0]) || weight(found[0])*2 > whole) {
			root = found[0]
			break
		}
	}
	kept := weight(root)
	remove(slices.DeleteFunc(all(root, func(n *html.Node) bool { return isChrome(n, root == document) }), func(n *html.Node) bool {
		return weight(n)*10 > kept*9 // on a page of links alone, they are the content
	}))
	for n := range root.Descendants() {
		tidy(n, address)
	}
	for _, table := range all(root, is("table")) {
		fitTable(table)
	}
	return root
}

func isMain(n *html.Node) bool { return is("main")(n) || attribute(n, "role") == "main" }

func isCode(n *html.Node) bool {
	return is("head", "script", "style", "template", "svg", "canvas", "select", "dialog")(n)
}

// isUnseen makes exceptions for tab panels, which often hold one example per language, and for the bulk of a page, which
// is marked aria-hidden while a dialog covers it.
func isUnseen(n *html.Node, total int) bool {
	style := strings.ReplaceAll(attribute(n, "style"), " ", "")
	hidden := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" })
	return (hidden || attribute(n, "aria-hidden") == "true" && weight(n)*2 <= total || strings.Contains(style, "display:none")) &&
		attribute(n, "role") != "tabpanel" && !is("html", "body")(n) && !isMain(n) && len(all(n, isMain)) == 0
}

// isChrome reports what surrounds the content. Within the main part, headers and asides belong to it.
func isChrome(n *html.Node, wholePage bool) bool {
	if is("nav")(n) || is("button")(n) && !inside(n, "h1", "h2", "h3", "h4") || named("headerlink", "hash-link", "linenos", "lineno", "cookie-banner")(n) {
		return true
	}
	switch attribute(n, "role") {
	case "navigation", "banner", "contentinfo", "search":
		return true
	}
	framing := is("header", "footer", "aside")(n) || named("sidebar", "navbar", "nav", "menu", "footer")(n)
	return wholePage && framing && !inside(n, "article", "section") && len(all(n, is("h1", "pre"))) == 0
}

// tidy fixes an element's attributes for the converter.
func tidy(n *html.Node, address *url.URL) {
	for at, a := range n.Attr {
		switch value := strings.ToLower(strings.TrimSpace(a.Val)); a.Key {
		case "href", "src":
			if strings.HasPrefix(value, "data:") || strings.HasPrefix(value, "javascript:") {
				n.Attr[at].Val = ""
			} else if value == "#" {
				n.Attr[at].Val = address.String()
			}
		case "colspan", "rowspan":
			span, _ := strconv.Atoi(value)
			n.Attr[at].Val = strconv.Itoa(min(max(span, 1), maxSpan))
		}
	}
	switch {
	case is("noscript", "summary")(n):
		n.Data = "div"
	case is("a")(n) && attribute(n, "href") == "":
		n.Data = "span"
	}
}

func is(tags ...string) matcher {
	return func(n *html.Node) bool { return n.Type == html.ElementNode && slices.Contains(tags, n.Data) }
}

// named matches by id or class.
func named(names ...string) matcher {
	return func(n *html.Node) bool {
		return slices.Contains(names, attribute(n, "id")) ||
			slices.ContainsFunc(strings.Fields(attribute(n, "class")), func(class string) bool { return slices.Contains(names, class) })
	}
}

func inside(n *html.Node, tags ...string) bool {
	return slices.ContainsFunc(slices.Collect(n.Ancestors()), is(tags...))
}

// all finds the outermost elements below n that match.
func all(n *html.Node, matches matcher) (found []*html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && matches(child) {
			found = append(found, child)
		} else {
			found = append(found, all(child, matches)...)
		}
	}
	return found
}

func remove(nodes []*html.Node) {
	for _, n := range nodes {
		n.Parent.RemoveChild(n)
	}
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for child := range n.Descendants() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

// weight is how much text an element holds.
func weight(n *html.Node) (size int) {
	for child := range n.Descendants() {
		if child.Type == html.TextNode {
			size += len(strings.TrimSpace(child.Data))
		}
	}
	return size
}
