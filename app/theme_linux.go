//go:build desktop || dev

package app

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>

enum { FOLLOW_SYSTEM = -1 };

// Even a reset that changes nothing makes GTK read its whole theme again.
static gboolean prefer_dark_now(gpointer choice) {
	static gboolean overridden;
	const char *property = "gtk-application-prefer-dark-theme";
	if (GPOINTER_TO_INT(choice) != FOLLOW_SYSTEM) {
		g_object_set(gtk_settings_get_default(), property, GPOINTER_TO_INT(choice), NULL);
	} else if (overridden) {
		gtk_settings_reset_property(gtk_settings_get_default(), property);
	}
	overridden = GPOINTER_TO_INT(choice) != FOLLOW_SYSTEM;
	return G_SOURCE_REMOVE;
}

static void prefer_dark(int choice) { g_idle_add(prefer_dark_now, GINT_TO_POINTER(choice)); }
*/
import "C"

import (
	"context"

	"bottega/backend/event"
)

// setNativeTheme makes the menus and dialogs match the page. Wails does not do that for GTK.
func setNativeTheme(_ context.Context, theme event.Theme) {
	switch theme {
	case event.DarkTheme:
		C.prefer_dark(1)
	case event.LightTheme:
		C.prefer_dark(0)
	default:
		C.prefer_dark(C.FOLLOW_SYSTEM)
	}
}
