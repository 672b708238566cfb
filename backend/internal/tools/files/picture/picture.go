// Package picture prepares an image file for sending to a model.
package picture

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // registers the format
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // registers the format

	"bottega/backend/internal/llm"
)

const (
	maxPixels = 50_000_000
	maxSide   = 2000
	// maxBytes stays under 5 MB once in base64, which is the lowest limit among providers.
	maxBytes    = 3_500_000
	jpegQuality = 85
)

// Is reports whether a file that starts with head is a JPEG, PNG, GIF or WebP image.
func Is(head []byte) bool {
	return slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, http.DetectContentType(head))
}

// Picture is an image for a model, and its size before and after scaling.
type Picture struct {
	llm.Image
	Original, Sent image.Point
}

// Fit passes a small image through and scales a large one down. It decodes either in full,
// because a provider would refuse every later request of a chat that held a broken image.
func Fit(data []byte) (Picture, error) {
	source, format, err := decode(data)
	if err != nil {
		return Picture{}, err
	}
	size := source.Bounds().Size()
	if max(size.X, size.Y) <= maxSide && len(data) <= maxBytes && !animated(format, data) {
		return Picture{llm.Image{MediaType: "image/" + format, Data: data}, size, size}, nil
	}
	scaled := scale(source, maxSide)
	encoded, err := encode(scaled, format == "jpeg")
	return Picture{encoded, size, scaled.Bounds().Size()}, err
}

func decode(data []byte) (image.Image, string, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, "", undecodable(err)
	}
	if pixels := int64(config.Width) * int64(config.Height); pixels == 0 || pixels > maxPixels {
		return nil, "", fmt.Errorf("the image is %dx%d, and the limit is %d megapixels. Read a smaller copy", config.Width, config.Height, maxPixels/1_000_000)
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, "", undecodable(err)
	}
	return source, format, nil
}

func undecodable(err error) error {
	return fmt.Errorf("the image is damaged, or is an animated WebP (%w). Convert it to PNG and read that", err)
}

// animated looks for a second frame, which providers refuse. A false alarm only costs a re-encoding.
func animated(format string, data []byte) bool {
	const frameControl = "\x21\xf9\x04"
	return format == "gif" && bytes.Count(data, []byte(frameControl)) > 1
}

func scale(source image.Image, side int) *image.RGBA {
	bounds := source.Bounds()
	longest := max(bounds.Dx(), bounds.Dy(), side)
	width, height := max(1, bounds.Dx()*side/longest), max(1, bounds.Dy()*side/longest)
	x, y := float64(width)/float64(bounds.Dx()), float64(height)/float64(bounds.Dy())
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	// Transform, unlike Scale, needs no buffer in proportion to the source.
	matrix := f64.Aff3{x, 0, -x * float64(bounds.Min.X), 0, y, -y * float64(bounds.Min.Y)}
	draw.BiLinear.Transform(scaled, matrix, source, bounds, draw.Src, nil)
	return scaled
}

// encode prefers PNG, which keeps text sharp, unless the source is a photograph or that is too large.
func encode(scaled *image.RGBA, photograph bool) (llm.Image, error) {
	if !photograph {
		var out bytes.Buffer
		if err := png.Encode(&out, scaled); err != nil || out.Len() <= maxBytes {
			return llm.Image{MediaType: "image/png", Data: out.Bytes()}, err
		}
	}
	return encodeOpaque(scaled, jpegQuality)
}

func encodeOpaque(scaled *image.RGBA, quality int) (llm.Image, error) {
	var out bytes.Buffer
	opaque := image.NewRGBA(scaled.Bounds())
	draw.Draw(opaque, opaque.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Bounds(), scaled, image.Point{}, draw.Over)
	err := jpeg.Encode(&out, opaque, &jpeg.Options{Quality: quality})
	return llm.Image{MediaType: "image/jpeg", Data: out.Bytes()}, err
}
