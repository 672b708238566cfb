package picture

import "encoding/base64"

const (
	thumbnailSide    = 800
	thumbnailQuality = 70
	// maxThumbnail is the size up to which a small image is kept as it is, with its transparency.
	maxThumbnail = 32 << 10
)

// Thumbnail returns an image as a data URL that is small enough to be stored with a chat.
func Thumbnail(data []byte) (string, error) {
	source, format, err := decode(data)
	if err != nil {
		return "", err
	}
	if size := source.Bounds().Size(); max(size.X, size.Y) > thumbnailSide || len(data) > maxThumbnail {
		small, err := encodeOpaque(scale(source, thumbnailSide), thumbnailQuality)
		if err != nil {
			return "", err
		}
		format, data = "jpeg", small.Data
	}
	return "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}
