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

static gchar *read_theme(gboolean *prefers_dark) {
	gchar *name = NULL;
	g_object_get(gtk_settings_get_default(), "gtk-theme-name", &name, "gtk-application-prefer-dark-theme", prefers_dark, NULL);
	return name;
}
*/
import "C"

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"

	"bottega/backend/event"
)

// systemIsDark starts GTK a moment before Wails would, on the same thread and with the same backend, so it adds no work.
func systemIsDark() bool {
	runtime.LockOSThread()
	if os.Getenv("GDK_BACKEND") == "" && slices.Contains([]string{"", "unspecified", "x11"}, os.Getenv("XDG_SESSION_TYPE")) {
		_ = os.Setenv("GDK_BACKEND", "x11")
	}
	if C.gtk_init_check(nil, nil) == C.FALSE {
		return false // Wails reports it
	}
	var prefersDark C.gboolean
	name := C.read_theme(&prefersDark)
	defer C.g_free(C.gpointer(name))
	return prefersDark != C.FALSE || namesDarkTheme(cmp.Or(os.Getenv("GTK_THEME"), C.GoString(name)))
}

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
