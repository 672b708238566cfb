package browser

import (
	"errors"
	"time"
)

const (
	dragSteps       = 8
	chooserPatience = 2 * time.Second
)

// setFiles is a script for element.run.
const setFiles = `
	if (argument.length > 1 && !e.multiple) return "it takes one file";
	const chosen = new DataTransfer();
	for (const {name, type, data} of argument) chosen.items.add(new File([Uint8Array.from(atob(data ?? ""), byte => byte.charCodeAt(0))], name, {type}));
	e.files = chosen.files;
	changed();`

// File is one to upload. The browser gets its bytes, and never a path that it could read later.
type File struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// Upload clicks what opens a file chooser, and answers that with files.
func (s *Step) Upload(at Point, files []File) error {
	t := s.tab()
	chooser := make(chan int, 1)
	t.edit(func() { t.chooser = chooser })
	defer t.edit(func() { t.chooser = nil })
	if err := s.Click(at, "left", 1); err != nil {
		return err
	}
	select {
	case node := <-chooser:
		return element{s, "The file field", node}.run(setFiles, files)
	case <-time.After(chooserPatience):
		return errors.New("the click opened no file chooser. Give the ref of the file field, or of the button that opens it")
	}
}

// Drag presses the left button at one point, moves in steps, and lets go at the point that to returns by then.
func (s *Step) Drag(from Point, to func() (Point, error)) error {
	mouse := func(kind string, at Point) error {
		return s.input("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
	if err := s.Hover(from); err != nil {
		return err
	}
	if err := mouse("mousePressed", from); err != nil {
		return err
	}
	// A drag must have begun before finding the end scrolls the page.
	const nudge = 6
	err := mouse("mouseMoved", Point{from.X + nudge, from.Y})
	end := from
	if err == nil {
		if end, err = to(); err != nil {
			end = from
		}
	}
	// The last move is sent twice, because a target gets dragenter first and dragover only on the next move.
	for n := 1; n <= dragSteps+1 && err == nil; n++ {
		along := float64(min(n, dragSteps)) / dragSteps
		err = mouse("mouseMoved", Point{from.X + (end.X-from.X)*along, from.Y + (end.Y-from.Y)*along})
	}
	if released := mouse("mouseReleased", end); err == nil {
		return released
	}
	return err
}
