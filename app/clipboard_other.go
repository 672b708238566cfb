//go:build !linux || !(desktop || dev)

package app

import "github.com/wailsapp/wails/v2/pkg/runtime"

var setClipboard = runtime.ClipboardSetText
