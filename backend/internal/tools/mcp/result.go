package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/mcp"
	"bottega/backend/internal/tools/files/picture"
	"bottega/backend/internal/web"
)

const (
	// A result over maxInline goes to a file, and the model gets its first maxPreview bytes.
	maxInline  = 50_000
	maxPreview = 10_000
	maxViewed  = 8000
	maxImages  = 10
)

// present formats a server's answer for the model and the user.
func present(servers *mcp.Set, shown event.McpCall, answer mcp.Result) (result tool.Result) {
	var texts, pictures []string
	for _, part := range answer.Parts {
		text := part.Text
		if fitted, ok := imageOf(part, len(result.Images)); ok {
			result.Images = append(result.Images, fitted.Image)
			if thumbnail, err := picture.Thumbnail(fitted.Data); err == nil {
				pictures = append(pictures, thumbnail)
			}
			continue
		} else if len(part.Data) > 0 {
			text = describeData(servers, part)
		}
		if part.URI != "" && part.URI != shown.Resource {
			text = "Resource " + part.URI + ":\n" + text
		}
		texts = append(texts, text)
	}
	structured := answer.Structured
	if structured == nil && len(texts) == 1 && len(texts[0]) <= maxInline && strings.HasPrefix(texts[0], "{") {
		_ = mcp.Decode([]byte(texts[0]), &structured) // other text stays text
	}
	prose := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return says(text, structured) })
	if structured != nil && len(prose) == len(texts) {
		texts = append(texts, "Structured result:\n"+mcp.Text(structured))
	}
	if len(result.Images) > 0 {
		texts = append(texts, fmt.Sprintf("[Images attached: %d]", len(result.Images)))
	}
	shown.Structured = brief(rows(structured))
	result.Text, shown.Saved = spill(servers, cmp.Or(strings.Join(texts, "\n"), "The result is empty."))
	result.Text, result.View = web.Defuse(result.Text), viewOf(shown)
	result.View.Output, result.View.Pictures = clip.Head(strings.Join(prose, "\n"), maxViewed), pictures
	return result
}

func imageOf(part mcp.Part, taken int) (picture.Picture, bool) {
	if taken >= maxImages || !picture.Is(part.Data) {
		return picture.Picture{}, false
	}
	fitted, err := picture.Fit(repairPNG(part.Data))
	return fitted, err == nil
}

// says reports whether a text is a value written as JSON, as servers send it for older clients.
func says(text string, value any) bool {
	var written, plain any
	return value != nil && json.Unmarshal([]byte(text), &written) == nil && json.Unmarshal([]byte(mcp.Text(value)), &plain) == nil && reflect.DeepEqual(written, plain)
}

// describeData returns bytes that are text as such, and leaves others in a file.
func describeData(servers *mcp.Set, part mcp.Part) string {
	if utf8.Valid(part.Data) && !bytes.ContainsRune(part.Data, 0) && !strings.HasPrefix(part.MediaType, "audio/") && !bytes.HasPrefix(part.Data, []byte("%PDF")) {
		return string(part.Data)
	}
	extensions, _ := mime.ExtensionsByType(part.MediaType)
	what := fmt.Sprintf("%d bytes of %s", len(part.Data), cmp.Or(clip.Head(part.MediaType, 100), "data"))
	path, err := servers.Save(part.Data, append(extensions, ".bin")[0])
	if err != nil {
		return fmt.Sprintf("[%s, which could not be saved: %v]", what, err)
	}
	return fmt.Sprintf("[%s, saved as %s]", what, path)
}

// spill leaves a long text in a file. JSON is indented there, so that it can be read by lines.
func spill(servers *mcp.Set, text string) (shown, path string) {
	if len(text) <= maxInline {
		return text, ""
	}
	data, extension := []byte(text), ".txt"
	if indented := new(bytes.Buffer); json.Indent(indented, data, "", " ") == nil {
		data, extension = indented.Bytes(), ".json"
	}
	path, err := servers.Save(data, extension)
	if err != nil {
		return fmt.Sprintf("The result has %d bytes, and could not be saved (%v). Its start:\n%s", len(text), err, clip.Head(text, maxInline)), ""
	}
	return fmt.Sprintf("The result has %d bytes. All of it is in %s\nRead or Grep that file for the rest. Its start:\n%s", len(text), path, clip.Head(text, maxPreview)), path
}

// defused escapes an error that may quote a server, so that the server cannot forge a reminder.
type defused struct{ error }

func (d defused) Error() string { return web.Defuse(d.error.Error()) }
func (d defused) Unwrap() error { return d.error }

// noted adds lines to the text that the model gets, whether that is a result or an error.
func noted(result tool.Result, err error, notes ...string) (tool.Result, error) {
	if len(notes) == 0 {
		return result, err
	}
	more := "\n\n" + web.Defuse(strings.Join(notes, "\n"))
	if result.Text += more; err != nil {
		err = fmt.Errorf("%w%s", err, more)
	}
	return result, err
}
