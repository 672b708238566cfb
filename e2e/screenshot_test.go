//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"
)

// screenshot saves the whole display, native menus included, if BOTTEGA_SCREENSHOTS names a folder.
func (w *window) screenshot(name string) {
	dir := os.Getenv("BOTTEGA_SCREENSHOTS")
	if dir == "" {
		return
	}
	// Nothing announces that a frame has reached the display, and no test depends on the picture.
	time.Sleep(700 * time.Millisecond)
	var encoded bytes.Buffer
	frame, err := os.ReadFile(filepath.Join(w.display.frameDir, "Xvfb_screen0"))
	if err == nil {
		err = errors.Join(png.Encode(&encoded, decodeXWD(frame)), os.MkdirAll(dir, 0o755))
	}
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, name+".png"), encoded.Bytes(), 0o644)); err != nil {
		w.t.Errorf("screenshot %s: %v", name, err)
	}
}

// decodeXWD reads the dump of a 24-bit display, which ends in its rows of blue, green, red and padding.
func decodeXWD(dump []byte) image.Image {
	width, height := int(binary.BigEndian.Uint32(dump[16:])), int(binary.BigEndian.Uint32(dump[20:]))
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	pixels := dump[len(dump)-len(picture.Pix):]
	for n := 0; n < len(pixels); n += 4 {
		copy(picture.Pix[n:], []byte{pixels[n+2], pixels[n+1], pixels[n], 0xff})
	}
	return picture
}
