package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/clip"
)

const (
	maxViewSide = 4000
	maxDensity  = 3
)

// View is a browser as the user sees and controls it in the Preview tab.
type View struct{ *Browser }

// View returns that of a subagent's browser, or with no chat that of the user's own.
func (s *Set) View(chat string) View { return View{s.Of(chat)} }

// Resize sets the viewport of the user's own browser. The density counts from its next start.
func (v View) Resize(size event.PreviewSize) {
	size.Width, size.Height = min(max(size.Width, 1), maxViewSide), min(max(size.Height, 1), maxViewSide)
	size.Density = min(max(size.Density, 1), maxDensity)
	v.screen.change(func(now *scene) { now.size = size })
}

// Next waits for a change after the update with that serial, or with 0 returns all that there is.
func (v View) Next(ctx context.Context, seen int) (event.PreviewUpdate, error) {
	now, err := v.screen.await(ctx, func(now scene) bool { return max(now.frameAt, now.stateAt, now.copiedAt) > seen })
	if err != nil {
		return event.PreviewUpdate{}, err
	}
	update := event.PreviewUpdate{Serial: now.serial}
	if now.frameAt > seen {
		update.Frame = now.frame
	}
	if now.copiedAt > seen && seen > 0 {
		update.Copied = now.copied
	}
	if now.stateAt > seen {
		update.State = v.state(now)
	}
	return update, nil
}

func (v View) state(now scene) *event.PreviewState {
	state, t := &event.PreviewState{Failure: event.PreviewEnded, Controlled: v.controlled()}, now.tab
	if t == nil {
		return state
	}
	t.mu.Lock()
	state.Address, state.Loading, state.Errors, state.Popup = t.address, t.loading, slices.Clone(t.errors), now.popup
	state.Notice, state.Cursor, state.List = t.shown.notice, t.shown.cursor, t.shown.list
	if t.dialog != nil {
		state.Dialog = &event.PreviewDialog{Kind: string(t.dialog.Type), Message: clip.Prefix(t.dialog.Message, maxText), Answer: clip.Prefix(t.dialog.DefaultPrompt, maxText)}
	}
	if t.life.Err() == nil {
		state.Failure = t.failure
	}
	state.Back, state.Forward = t.shown.back, t.shown.forward
	t.mu.Unlock()
	if state.Controlled {
		state.Blocked = v.access.listBlocked()
	}
	return state
}

// readHistory finds out whether the tab can go back and forward.
func (t *tab) readHistory() {
	defer fault.Survive("reading a tab's history")
	t.reading.Lock()
	defer t.reading.Unlock()
	var history struct {
		CurrentIndex int
		Entries      []struct{ URL string }
	}
	if send(t.life, t.target.Call, "Page.getNavigationHistory", params{}, &history) == nil {
		at := history.CurrentIndex
		t.edit(func() {
			t.shown.back, t.shown.forward = at > 0 && history.Entries[at-1].URL != blank, at < len(history.Entries)-1
		})
	}
}

// TakeErrors returns the page's errors as text for a model, and starts their count again.
func (v View) TakeErrors() (string, error) {
	var text string
	if t := v.screen.now().tab; t != nil {
		t.edit(func() {
			if len(t.errors) > 0 {
				text = fmt.Sprintf("URL: %s\n%s", clip.Line(t.address, maxName), strings.Join(t.errors, "\n"))
			}
			t.errors = nil
		})
	}
	if text == "" {
		return "", errNoErrors
	}
	return v.Conceal(text), nil
}
