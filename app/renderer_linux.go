//go:build desktop || dev

package app

// #cgo pkg-config: glib-2.0
// #include <glib.h>
// static void skip_gpu_renderer(void) { g_setenv("WEBKIT_DISABLE_DMABUF_RENDERER", "1", FALSE); }
import "C"

// The window does not use the GPU, but WebKit would load its driver and test it before starting the page's process.
// Go keeps its own copy of the environment, so the programs that we start do not inherit the variable.
func init() { C.skip_gpu_renderer() }
