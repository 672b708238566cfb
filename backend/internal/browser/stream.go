package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"math"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
)

const (
	frameQuality = 85
	// framePatience is how long a frame may take before it is asked for again.
	framePatience = time.Second
	// settleTime is how long without a frame or an input counts as the end of a change.
	settleTime = 250 * time.Millisecond
)

// Watch has the current tab send frames until ctx ends, and keeps the browser awake meanwhile.
func (v View) Watch(ctx context.Context) {
	v.casting.Lock()
	defer v.casting.Unlock()
	v.screen.change(func(now *scene) { now.watchers++ })
	defer v.screen.change(func(now *scene) { now.watchers, now.frame, now.frameAt, now.copied = now.watchers-1, nil, 0, "" })
	for {
		shown, err := v.screen.await(ctx, func(now scene) bool { return now.tab != nil && now.tab.life.Err() == nil })
		if err != nil {
			return
		}
		v.cast(ctx, shown.tab)
	}
}

// cast streams a tab for as long as it is the current one.
func (v View) cast(ctx context.Context, t *tab) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(t.life, stop)()
	go func() { // a hung page answers none of the calls below
		_, _ = v.screen.await(ctx, func(now scene) bool { return now.tab != t })
		stop()
	}()
	// A call fails only if the tab has gone or crashed, which its state tells.
	call := func(ctx context.Context, method string, arguments params) {
		_ = send(ctx, t.target.Call, method, arguments, nil)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(t.life, tidyTimeout)
		defer cancel()
		call(ctx, "Page.stopScreencast", params{})
		if v.own && v.screen.now().tab == t {
			t.setWindow("minimized") // minimising stops its animations
		}
	}()
	if v.own {
		t.setWindow("normal")
	}
	// A tab cannot start streaming between two pages, and sometimes skips the last frame of a change.
	// So streaming is restarted after each change, until that yields nothing new.
	for ctx.Err() == nil {
		before := v.screen.now()
		if v.own {
			call(ctx, "Emulation.setDeviceMetricsOverride", metricsOf(before.size))
		}
		call(ctx, "Page.stopScreencast", params{})
		call(ctx, "Page.startScreencast", params{"format": "jpeg", "quality": frameQuality, "sendLastFrame": true})
		now, _ := v.screen.awaitFor(ctx, framePatience, func(now scene) bool { return now.size != before.size || now.frameAt > before.frameAt })
		if now.frameAt > before.frameAt && v.isDrawn(now) && before.frame != nil && bytes.Equal(now.frame.JPEG, before.frame.JPEG) {
			drawn := now
			now, _ = v.screen.await(ctx, func(now scene) bool {
				return now.size != before.size || now.frameAt > drawn.frameAt || now.inputAt > before.inputAt
			})
		}
		for err := error(nil); err == nil && now.size == before.size; {
			last := now
			now, err = v.screen.awaitFor(ctx, settleTime, func(now scene) bool {
				return now.size != before.size || now.frameAt > last.frameAt || now.inputAt > last.inputAt
			})
		}
	}
}

// isDrawn reports whether there is a frame, and of the size that was asked for.
func (v View) isDrawn(now scene) bool {
	if now.frame == nil || !v.own || now.size.Width == 0 {
		return now.frame != nil
	}
	return math.Abs(now.frame.Width-float64(now.size.Width)) <= 1 && math.Abs(now.frame.Height-float64(now.size.Height)) <= 1
}

// metricsOf leaves the density as the browser was started with. Frames never have more pixels than that gives.
func metricsOf(size event.PreviewSize) params {
	return params{"width": cmp.Or(size.Width, defaultWidth), "height": cmp.Or(size.Height, defaultHeight), "deviceScaleFactor": 0, "mobile": false}
}

func (t *tab) setWindow(state string) {
	ctx, cancel := context.WithTimeout(t.life, stepTimeout)
	defer cancel()
	var window struct{ WindowID int }
	if send(ctx, t.target.Call, "Browser.getWindowForTarget", params{}, &window) == nil {
		_ = send(ctx, t.target.Call, "Browser.setWindowBounds", params{"windowId": window.WindowID, "bounds": params{"windowState": state}}, nil)
	}
}

// acknowledge asks for the next frame.
func (t *tab) acknowledge(session int64) {
	defer fault.Survive("a frame of the preview")
	_ = t.target.Call(t.life, "Page.screencastFrameAck", params{"sessionId": session}, &json.RawMessage{}) // it fails once the tab has gone
}
