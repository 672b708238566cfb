package config

import (
	"cmp"
	"path/filepath"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/config/setting"
)

func (h *Home) frameFile() jsonfile.File {
	return jsonfile.File(filepath.Join(h.dataDir, "window.json"))
}

// Frame returns the window's last size and state, or the defaults if that is unknown or unreadable.
func (h *Home) Frame() setting.Frame {
	var frame setting.Frame
	_ = h.frameFile().Read(&frame) // ChangeFrame renames a damaged file
	return clampFrame(frame)
}

func clampFrame(frame setting.Frame) setting.Frame {
	const longestSide, leastZoom, mostZoom = 16384, 50, 200
	frame.Width = min(max(0, frame.Width), longestSide)
	frame.Height = min(max(0, frame.Height), longestSide)
	frame.Width, frame.Height = cmp.Or(frame.Width, 1440), cmp.Or(frame.Height, 900)
	frame.Zoom = min(max(leastZoom, cmp.Or(frame.Zoom, 100)), mostZoom)
	return frame
}

// ChangeFrame stores what change does to it.
func (h *Home) ChangeFrame(change func(*setting.Frame)) error {
	var frame setting.Frame
	return h.frameFile().Renew(&frame, func() map[string]any {
		change(&frame)
		frame = clampFrame(frame)
		return map[string]any{"width": frame.Width, "height": frame.Height, "maximised": frame.Maximised, "zoom": frame.Zoom}
	})
}
