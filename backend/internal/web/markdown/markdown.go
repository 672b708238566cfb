// Package markdown turns a web page into the Markdown of its main content.
package markdown

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// FromHTML converts a page in UTF-8 that came from an address. Its links come out absolute.
func FromHTML(page []byte, address *url.URL) (title, text string, err error) {
	// With scripting off, what a page offers in place of its scripts is parsed as markup.
	document, err := html.ParseWithOptions(bytes.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		return "", Plain(string(page)), nil // it is nested too deeply for the parser
	}
	if found := all(document, is("title")); len(found) > 0 && found[0].Namespace == "" {
		title = strings.Join(strings.Fields(textOf(found[0])), " ")
	}
	if found := all(document, is("base")); len(found) > 0 {
		if stated, err := address.Parse(attribute(found[0], "href")); err == nil && stated.Host != "" {
			address = stated
		}
	}
	onward := refreshOf(document, address)
	converted, err := newConverter().ConvertNode(mainContent(document, address), converter.WithDomain(address.String()))
	if err != nil {
		return "", "", fmt.Errorf("the page cannot be converted to text (%w). Open it with the browser-use subagent", err)
	}
	return title, strings.TrimSpace(onward + string(converted)), nil
}

// refreshOf describes a redirect that a page makes with a meta tag, as static sites do.
func refreshOf(document *html.Node, address *url.URL) string {
	for _, meta := range all(document, is("meta")) {
		_, target, _ := strings.Cut(attribute(meta, "content"), "=")
		onward, err := address.Parse(strings.Trim(target, ` "'`))
		if err == nil && target != "" && strings.EqualFold(attribute(meta, "http-equiv"), "refresh") && !inside(meta, "noscript") {
			return "This page redirects to " + onward.String() + "\n\n"
		}
	}
	return ""
}

func newConverter() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	// A model reads the text and copies from it, so snake_case and List<T> must not come out escaped. Only the bars of tables are.
	escape := string(marker.MarkerEscaping)
	restore := strings.NewReplacer(escape+"|", escape+"|", escape, "", "&lt;", "<", "&gt;", ">", "&amp;", "&")
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return strings.ReplaceAll(text, "&", "&amp;") }, converter.PriorityEarly)
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return restore.Replace(text) }, converter.PriorityLate+1)
	return c
}

// Plain is the words of some markup, without its tags and scripts.
func Plain(markup string) string {
	var text strings.Builder
	tokens, inCode := html.NewTokenizer(strings.NewReader(markup)), false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && !inCode {
			text.Write(tokens.Text())
		}
		name, _ := tokens.TagName()
		inCode = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
	}
	return strings.TrimSpace(text.String())
}
