//go:build desktop || dev

package app

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>

static void detach_keys(gpointer window, gpointer unused) {
	for (GSList *groups; (groups = gtk_accel_groups_from_object(window));) {
		gtk_window_remove_accel_group(window, groups->data);
	}
}

static gboolean detach_keys_now(gpointer unused) {
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, detach_keys, NULL);
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void detach_menu_keys(void) { g_idle_add(detach_keys_now, NULL); }
*/
import "C"

// leaveKeysToThePage has the menus only show their keys. GTK would act on one at once, ahead of the keys typed
// before it, which WebKit hands to the page one at a time.
func leaveKeysToThePage() { C.detach_menu_keys() }
