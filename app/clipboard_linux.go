//go:build desktop || dev

package app

/*
#cgo pkg-config: gtk+-3.0
#include <stdlib.h>
#include <gtk/gtk.h>

static gboolean copy_now(gpointer text) {
	gtk_clipboard_set_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), text, -1);
	return G_SOURCE_REMOVE;
}

static void copy_soon(char *text) { g_idle_add_full(G_PRIORITY_DEFAULT, copy_now, text, free); }
*/
import "C"

import "context"

// setClipboard leaves the primary selection alone. Wails takes that too, at which WebKit drops what is selected in the page.
func setClipboard(_ context.Context, text string) error {
	C.copy_soon(C.CString(text))
	return nil
}
