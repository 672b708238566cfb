package browser

import (
	"errors"
	"fmt"
	"strings"

	"bottega/backend/internal/browser"
)

const (
	defaultScroll    = 600
	minSide, maxSide = 200, 4000
)

type clickArgs struct {
	Ref    string   `json:"ref,omitempty" jsonschema:"The element's ref, such as e12."`
	X      *float64 `json:"x,omitempty" jsonschema:"In place of a ref: pixels from the left of the viewport."`
	Y      *float64 `json:"y,omitempty" jsonschema:"In place of a ref: pixels from its top."`
	Double bool     `json:"double,omitempty" jsonschema:"Click twice."`
	Right  bool     `json:"right,omitempty" jsonschema:"Use the right button."`
}

func (d *driver) click(args clickArgs) (action, error) {
	button, times := "left", 1
	if args.Right {
		button = "right"
	}
	if args.Double {
		times = 2
	}
	if args.Ref != "" {
		return d.pointAt(args.Ref, true, func(s *browser.Step, at browser.Point) error { return s.Click(at, button, times) }), nil
	}
	if args.X == nil || args.Y == nil {
		return action{}, errors.New("give the ref of the element, or both x and y")
	}
	at := browser.Point{X: *args.X, Y: *args.Y}
	return action{subject: fmt.Sprintf("at %v, %v", at.X, at.Y), do: func(s *browser.Step) error { return s.Click(at, button, times) }}, nil
}

func (d *driver) pointAt(ref string, enabled bool, do func(*browser.Step, browser.Point) error) action {
	return action{subject: d.name(ref), do: func(s *browser.Step) error {
		at, err := s.Locate(ref, enabled)
		if err != nil {
			return err
		}
		return do(s, at)
	}}
}

type hoverArgs struct {
	Ref string `json:"ref" jsonschema:"The element's ref."`
}

func (d *driver) hover(args hoverArgs) (action, error) {
	return d.pointAt(args.Ref, false, (*browser.Step).Hover), nil
}

type typeArgs struct {
	Ref    string `json:"ref" jsonschema:"The field's ref."`
	Text   string `json:"text" jsonschema:"What the field should hold."`
	Submit bool   `json:"submit,omitempty" jsonschema:"Press Enter afterwards."`
}

func (d *driver) typeText(args typeArgs) (action, error) {
	return action{subject: fmt.Sprintf("%q in %s", args.Text, d.name(args.Ref)), do: func(s *browser.Step) error {
		if err := s.Type(args.Ref, args.Text); err != nil || !args.Submit {
			return err
		}
		return s.Press("Enter")
	}}, nil
}

type selectArgs struct {
	Ref     string   `json:"ref" jsonschema:"The ref of the select itself."`
	Options []string `json:"options" jsonschema:"The labels or values to choose."`
}

func (d *driver) choose(args selectArgs) (action, error) {
	subject := strings.Join(args.Options, ", ") + " in " + d.name(args.Ref)
	return action{subject: subject, do: func(s *browser.Step) error { return s.Select(args.Ref, args.Options) }}, nil
}

type pressArgs struct {
	Key string `json:"key" jsonschema:"Such as Enter, Escape, ArrowDown, Shift+Tab or Control+a."`
}

func press(args pressArgs) (action, error) {
	return action{subject: args.Key, do: func(s *browser.Step) error { return s.Press(args.Key) }}, nil
}

type scrollArgs struct {
	Ref   string `json:"ref,omitempty" jsonschema:"An element to bring into view, or whose box to scroll."`
	Down  int    `json:"down,omitempty" jsonschema:"Pixels down; negative for up. With no other argument, 600."`
	Right int    `json:"right,omitempty" jsonschema:"Pixels to the right; negative for left."`
}

func (d *driver) scroll(args scrollArgs) (action, error) {
	if args == (scrollArgs{}) {
		args.Down = defaultScroll
	}
	subject := "the page"
	if args.Ref != "" {
		subject = d.name(args.Ref)
	}
	return action{subject: subject, do: func(s *browser.Step) error { return s.Scroll(args.Ref, args.Right, args.Down) }}, nil
}

type dialogArgs struct {
	Accept bool    `json:"accept" jsonschema:"true for OK, false for Cancel."`
	Text   *string `json:"text,omitempty" jsonschema:"The answer to a prompt."`
}

func dialog(args dialogArgs) (action, error) {
	subject := map[bool]string{true: "OK", false: "Cancel"}[args.Accept]
	return action{subject: subject, do: func(s *browser.Step) error { return s.Answer(args.Accept, args.Text) }}, nil
}

type resizeArgs struct {
	Width  int `json:"width" jsonschema:"In pixels."`
	Height int `json:"height" jsonschema:"In pixels."`
}

func resize(args resizeArgs) (action, error) {
	if min(args.Width, args.Height) < minSide || max(args.Width, args.Height) > maxSide {
		return action{}, fmt.Errorf("the width and the height must be from %d to %d", minSide, maxSide)
	}
	return action{subject: fmt.Sprintf("%d × %d", args.Width, args.Height), do: func(s *browser.Step) error { return s.Resize(args.Width, args.Height) }}, nil
}
