package app

import (
	"crypto/rand"
	"errors"
	"html"
	goruntime "runtime"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// notifier reaches the desktop's notifications when they are first needed, so that macOS asks
// for permission only then.
type notifier struct {
	once    sync.Once
	problem error
}

// Notify shows a desktop notification.
func (a windowAPI) Notify(title, body string) error {
	ctx, n := a.w.context(), &a.w.notifier
	n.once.Do(func() {
		if n.problem = runtime.InitializeNotifications(ctx); n.problem == nil {
			if allowed, err := runtime.RequestNotificationAuthorization(ctx); !allowed {
				n.problem = errors.Join(errors.New("notifications are not allowed"), err)
			}
		}
	})
	if n.problem != nil {
		return n.problem
	}
	if goruntime.GOOS == "linux" {
		body = html.EscapeString(body) // Linux desktops render markup in the body, and the text may come from a model
	}
	return runtime.SendNotification(ctx, runtime.NotificationOptions{ID: rand.Text(), Title: title, Body: body})
}
