//go:build desktop || dev

package app

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>

static void zoom_views(GtkWidget *widget, gpointer percent) {
	if (g_type_is_a(G_OBJECT_TYPE(widget), g_type_from_name("WebKitWebView"))) {
		g_object_set(widget, "zoom-level", GPOINTER_TO_INT(percent) / 100.0, NULL);
	} else if (GTK_IS_CONTAINER(widget)) {
		gtk_container_foreach(GTK_CONTAINER(widget), zoom_views, percent);
	}
}

static gboolean zoom_now(gpointer percent) {
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, (GFunc)zoom_views, percent);
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void zoom(int percent) { g_idle_add(zoom_now, GINT_TO_POINTER(percent)); }
*/
import "C"

// zoomView uses WebKit's own zoom, which keeps the page's measurements correct. Wails does not expose it.
func zoomView(percent int) (done bool) {
	C.zoom(C.int(percent))
	return true
}
