package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"bottega/backend/event"
)

const (
	// MaxWait is the longest that a step can be told to wait.
	MaxWait           = 30 * time.Second
	waitInterval      = 100 * time.Millisecond
	maxShotSide       = 4000
	screenshotQuality = 80
)

// showsText looks into open shadow roots and the frames of the same origin too.
const showsText = `(wanted => {
	const plain = text => text.replace(/\s+/g, " ");
	const has = text => text.includes(plain(wanted)) || text.includes(plain(wanted).toUpperCase()); // as a style may show it
	const shows = root => !!root && ([...(root.body ? [root.body] : root.children)].some(e => e.checkVisibility() && has(plain(e.innerText ?? ""))) ||
		[...root.querySelectorAll("*")].some(e => shows(e.shadowRoot ?? e.contentDocument)));
	return shows(document);
})(%s)`

// Grant notes that the user has allowed the call's own site.
func (s *Step) Grant(site event.Site) { s.browser.access.grant(site) }

// Allow asks for whatever else it takes to reach an address, without going there.
func (s *Step) Allow(u *url.URL) error {
	_, err := s.browser.access.network.Route(s.ctx, u, s.askAboutSite)
	return err
}

// Navigate goes to an address.
func (s *Step) Navigate(u *url.URL) error {
	access := s.browser.access
	var reply struct {
		ErrorText  string
		IsDownload bool
	}
	s.tab().takeProblems() // they are the last page's
	switch err := s.call("Page.navigate", params{"url": u.String()}, &reply); {
	case err != nil:
		return err
	case reply.IsDownload:
		return errors.New("this address is a download, and the browser does not save files. Say so in your report")
	case reply.ErrorText == "" || reply.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE": // the status is in the report
		return nil
	}
	if err := access.takeStopped(); err != nil {
		return err
	}
	s.tab().takeProblems()
	return fmt.Errorf("the page did not load: %w", access.explain(u.String(), reply.ErrorText))
}

// Reload loads the page again, with nothing from the cache.
func (s *Step) Reload() error { return s.call("Page.reload", params{"ignoreCache": true}, nil) }

// Travel goes back, by -1, or forward, by 1.
func (s *Step) Travel(by int) error {
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := s.call("Page.getNavigationHistory", params{}, &history); err != nil {
		return err
	}
	to := history.CurrentIndex + by
	if to < 0 || to >= len(history.Entries) {
		return errors.New("this tab has no page in that direction. Navigate to a URL")
	}
	return s.call("Page.navigateToHistoryEntry", params{"entryId": history.Entries[to].ID}, nil)
}

// Wait waits until a text appears or disappears. With no text, it waits for the full time.
func (s *Step) Wait(text string, gone bool, patience time.Duration) error {
	if text == "" {
		return s.pause(patience)
	}
	quoted, _ := json.Marshal(text) // a string always can be
	for began := s.clock(); ; {
		var shown bool
		err := s.evaluate(fmt.Sprintf(showsText, quoted), &shown) // it fails during a navigation
		if errors.Is(err, errDialog) || err == nil && shown != gone {
			return err
		}
		if s.clock()-began > patience {
			state := map[bool]string{true: "is still shown", false: "has not appeared"}[gone]
			return fmt.Errorf("%q %s after %v. Look with BrowserSnapshot and BrowserConsole", text, state, patience)
		}
		if err := s.pause(waitInterval); err != nil {
			return err
		}
	}
}

// Resize sets the size of the current tab's viewport.
func (s *Step) Resize(width, height int) error {
	return s.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// Screenshot returns a JPEG of the viewport, or of the page from its top.
func (s *Step) Screenshot(wholePage bool) ([]byte, error) {
	if s.showsPassword() {
		return nil, errors.New("the page shows a password that the user typed, so no screenshot can be taken. Use the tree, or go to another page")
	}
	shotParams := params{"format": "jpeg", "quality": screenshotQuality}
	var layout struct {
		CSSContentSize struct{ Width, Height float64 }
	}
	err := cmp.Or(s.call("Page.bringToFront", params{}, nil), s.call("Page.getLayoutMetrics", params{}, &layout))
	if size := layout.CSSContentSize; wholePage {
		shotParams["captureBeyondViewport"] = true
		shotParams["clip"] = params{"x": 0, "y": 0, "width": min(size.Width, maxShotSide), "height": min(size.Height, maxShotSide), "scale": 1}
	}
	var shot struct{ Data []byte }
	if err == nil {
		err = s.call("Page.captureScreenshot", shotParams, &shot)
	}
	return shot.Data, err
}
