package browser

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/tools/files/picture"
)

const (
	defaultWait = 10 * time.Second
	// consoleShown is how much of the console its card keeps.
	consoleShown = 4000
)

func nothing(*browser.Step) error { return nil }

type snapshotArgs struct {
	Offset int `json:"offset,omitempty" jsonschema:"The line to start at, from 1."`
}

func (d *driver) snapshot(args snapshotArgs) (action, error) {
	return action{do: nothing, show: func(report browser.Report, result *tool.Result) (string, error) {
		if args.Offset <= 1 && report.Dialog == "" {
			d.shown = report.Tree
		}
		return pageOf(report.Tree, max(args.Offset, 1), d.size, result)
	}}, nil
}

type waitArgs struct {
	Text    string  `json:"text,omitempty" jsonschema:"The text to wait for."`
	Gone    bool    `json:"gone,omitempty" jsonschema:"Wait until the text is gone instead."`
	Seconds float64 `json:"seconds,omitempty" jsonschema:"How long to wait at most: 10 by default, and no more than 30."`
}

func wait(args waitArgs) (action, error) {
	if args.Seconds < 0 || args.Seconds > browser.MaxWait.Seconds() || args.Text == "" && args.Seconds == 0 {
		return action{}, fmt.Errorf("give a text to wait for, or up to %v seconds", browser.MaxWait.Seconds())
	}
	patience := cmp.Or(time.Duration(args.Seconds*float64(time.Second)), defaultWait)
	return action{subject: cmp.Or(args.Text, patience.String()), do: func(s *browser.Step) error { return s.Wait(args.Text, args.Gone, patience) }}, nil
}

type screenshotArgs struct {
	FullPage bool `json:"full_page,omitempty" jsonschema:"Take the page from its top, up to 4000 pixels, and not just the viewport."`
}

func (d *driver) screenshot(args screenshotArgs) (action, error) {
	var shot []byte
	take := func(s *browser.Step) (err error) {
		shot, err = s.Screenshot(args.FullPage)
		return err
	}
	return action{do: take, show: func(_ browser.Report, result *tool.Result) (string, error) {
		if shot == nil {
			return "", errors.New("a dialog opened before the screenshot was taken. Answer it with BrowserDialog")
		}
		fitted, err := picture.Fit(shot)
		if err != nil {
			return "", err
		}
		d.browser.KeepScreenshot(fitted.Image)
		thumbnail, err := picture.Thumbnail(shot)
		result.Images, result.View.Pictures = []llm.Image{fitted.Image}, []string{thumbnail}
		result.Text = fmt.Sprintf("The screenshot is %dx%d.", fitted.Original.X, fitted.Original.Y)
		return "", err
	}}, nil
}

type inspectArgs struct {
	Ref      string   `json:"ref,omitempty" jsonschema:"The element's ref."`
	Selector string   `json:"selector,omitempty" jsonschema:"In place of a ref: a CSS selector."`
	Styles   []string `json:"styles,omitempty" jsonschema:"The CSS properties to read. By default, the layout and appearance properties that are set."`
}

func (d *driver) inspect(args inspectArgs) (action, error) {
	if args.Ref == "" && args.Selector == "" {
		return action{}, errors.New("give the ref of the element, or a selector")
	}
	var described browser.Description
	read := func(s *browser.Step) (err error) {
		described, err = s.Inspect(args.Ref, args.Selector, args.Styles)
		return err
	}
	return action{subject: cmp.Or(args.Selector, d.name(args.Ref)), do: read, show: func(_ browser.Report, result *tool.Result) (string, error) {
		result.View.Output = described.String()
		return result.View.Output, nil
	}}, nil
}

func (d *driver) console(struct{}) (action, error) {
	var lines []string
	read := func(s *browser.Step) error {
		lines = s.Console()
		return nil
	}
	return action{do: read, show: func(_ browser.Report, result *tool.Result) (string, error) {
		if len(lines) == 0 {
			result.Text = "The console is empty, and no request has failed."
			return "", nil
		}
		result.View.Output = latest(lines, consoleShown)
		return "Console:\n" + latest(lines, d.size), nil
	}}, nil
}

// latest joins as many of the last lines as fit in size bytes.
func latest(lines []string, size int) string {
	first := len(lines)
	for ; first > 0 && len(lines[first-1]) < size; first-- {
		size -= len(lines[first-1]) + 1
	}
	if first > 0 {
		return fmt.Sprintf("(%d earlier lines are left out)\n%s", first, strings.Join(lines[first:], "\n"))
	}
	return strings.Join(lines, "\n")
}
