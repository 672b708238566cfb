package predict

import (
	_ "embed"
	"fmt"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fim"
)

const (
	// sweepRadius gives the 21 lines on which Sweep's model was trained. A chat model is slower, and gets fewer to write.
	sweepRadius, chatRadius = 10, 4
	maxWindow               = 3000
	fileSeparator           = "<|file_sep|>"
	cursorMark              = "<|cursor|>"
	// sweepTokens is enough for the largest window.
	sweepTokens = 1024
)

// sweepStops end the reply to window.sweepPrompt.
var sweepStops = []string{fileSeparator, "</s>", "<|endoftext|>"}

//go:embed chat.md
var chatSystem string

// window is the lines around the cursor that a model rewrites, without the last one's ending.
type window struct {
	scene    Scene
	from, to int
}

// window returns none if the lines are too long, or could not be sent as they are.
func (s Scene) window(forChat bool) (window, bool) {
	radius := sweepRadius
	if forChat {
		radius = chatRadius
	}
	from, to := linesAround(s.Text, s.Cursor, radius, radius)
	w := window{s, from, max(s.Cursor, from+len(strings.TrimRight(s.Text[from:to], "\n")))}
	return w, to-from <= maxWindow && fim.Defuse(w.current()) == w.current()
}

func (w window) current() string { return w.scene.Text[w.from:w.to] }

// original is the window as it was before the current edit.
func (w window) original() string {
	edit := w.scene.Current
	if edit.Path == "" || edit.At < w.from || edit.At > w.to || !strings.HasPrefix(w.scene.Text[edit.At:], edit.After) {
		return w.current()
	}
	return strings.TrimSuffix(w.scene.Text[w.from:edit.At]+edit.Before+w.scene.Text[min(edit.end(), w.to):w.to], "\n")
}

func (w window) context() []fim.File {
	s := w.scene
	if above := s.Text[prefixStart(s.Text, w.from):w.from]; above != "" {
		return append(s.context(), fim.File{Name: s.Path, Text: above})
	}
	return s.context()
}

// sweepPrompt is in the format of Sweep's next-edit model.
func (w window) sweepPrompt() string {
	var prompt strings.Builder
	path := w.scene.Path
	for _, file := range append(w.context(), fim.File{Name: "original/" + path, Text: w.original() + "\n"}, fim.File{Name: "current/" + path, Text: w.current() + "\n"}) {
		prompt.WriteString(fileSeparator + fim.Defuse(file.Name+"\n"+strings.TrimSuffix(file.Text, "\n")) + "\n")
	}
	return prompt.String() + fileSeparator + fim.Defuse("updated/"+path) + "\n"
}

// chatRequest asks any chat model.
func (w window) chatRequest() llm.Request {
	var message strings.Builder
	section := func(title, text string) {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		fmt.Fprintf(&message, "%s\n%s\n%s\n%s\n\n", title, fence, strings.TrimSuffix(text, "\n"), fence)
	}
	for _, file := range w.context() {
		section(file.Name, file.Text)
	}
	s := w.scene
	section("The lines before the latest edit:", w.original())
	section("The lines of "+s.Path+" to rewrite:", s.Text[w.from:s.Cursor]+cursorMark+s.Text[s.Cursor:w.to])
	return llm.Request{System: chatSystem, Messages: []llm.Message{{Role: llm.User, Text: message.String()}}}
}

// rewrittenByChat is rewritten for a chat model's reply, which must be a code block.
func (w window) rewrittenByChat(reply llm.Message) (Change, bool) {
	text := strings.TrimSpace(reply.Text)
	start, end := nextLine(text, 0), lineStart(text, len(text))
	if !strings.HasPrefix(text, "```") || !strings.HasPrefix(text[end:], "```") || end < start {
		return Change{}, false
	}
	return w.rewritten(fim.Reply{Text: strings.ReplaceAll(text[start:end], cursorMark, ""), Cut: reply.Cut})
}

// rewritten is the difference that a reply makes, in whole words unless it only adds text at the cursor.
// It returns none for a reply that reverts the user's edit, or loses much of the window.
func (w window) rewritten(reply fim.Reply) (Change, bool) {
	now := strings.TrimRight(w.current(), "\n")
	text := strings.TrimRight(strings.ReplaceAll(reply.Text, "\r", ""), "\n")
	if cursor := w.scene.Cursor - w.from; cursor > len(now) { // the cursor is on an empty last line
		now = w.current()
	}
	same := func(other string) bool { return strings.TrimSpace(text) == strings.TrimSpace(other) }
	if reply.Cut || same(now) || same(w.original()) || len(text) < len(now)/2 || fim.Defuse(text) != text {
		return Change{}, false
	}
	if cursor := w.scene.Cursor - w.from; len(text) > len(now) && strings.HasPrefix(text, now[:cursor]) && strings.HasSuffix(text, now[cursor:]) {
		return Change{w.scene.Cursor, w.scene.Cursor, text[cursor : len(text)-len(now)+cursor]}, true
	}
	head := sharedHead(now, text)
	for splitsWord(now, head) || splitsWord(text, head) {
		head--
	}
	tail := sharedTail(now[head:], text[head:])
	for tail > 0 && (splitsWord(now, len(now)-tail) || splitsWord(text, len(text)-tail)) {
		tail--
	}
	return Change{w.from + head, w.from + len(now) - tail, text[head : len(text)-tail]}, true
}
