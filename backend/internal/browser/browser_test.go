package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/web/webtest"
)

func TestABrowserSleepsWakesIsStoppedAndLeavesNothing(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	temp, err := os.MkdirTemp("", "b") // short, since a socket is made in it
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	t.Setenv("TMPDIR", temp)
	hanging, stop := context.WithCancel(t.Context())
	defer stop()
	network := webtest.Start(t, map[string]string{"shop.test": "203.0.113.1"}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", HttpOnly: true})
			http.Redirect(w, r, "/account", http.StatusFound)
		case "/hang":
			stop()
			<-r.Context().Done()
		default:
			fmt.Fprint(w, "Cookies: ", r.Header.Get("Cookie"))
		}
	}))
	set := NewSet(Options{
		Network: network.Network, Allowed: func(event.Site) bool { return true },
		Settings:    func() (setting.WebSettings, error) { return setting.WebSettings{}, nil },
		Environment: func(context.Context) ([]string, error) { return os.Environ(), nil },
	})
	defer set.Close()
	b := set.Of("chat")
	open := func(path string) func(*Step) error {
		return func(s *Step) error { return s.Navigate(&url.URL{Scheme: "http", Host: "shop.test", Path: path}) }
	}
	if _, err := b.Do(t.Context(), nil, open("/login")); err != nil {
		t.Fatal(err)
	}
	if _, err := b.Do(hanging, nil, open("/hang")); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if report, err := b.Do(t.Context(), nil, func(*Step) error { return nil }); err != nil || !strings.Contains(report.Tree, "user=ada") {
		t.Fatalf("after a stop: %+v, %v", report, err)
	}
	for n := range maxRunning {
		if err := set.admit(set.Of(fmt.Sprint(n))); err != nil {
			t.Fatal(err)
		}
	}
	if b.process != nil {
		t.Fatal("the oldest browser did not yield")
	}
	report, err := b.Do(t.Context(), nil, func(*Step) error { return nil })
	if err != nil || report.URL != "http://shop.test/account" || !strings.Contains(report.Tree, "user=ada") || !strings.Contains(fmt.Sprint(report.Notes), "with its cookies") {
		t.Fatalf("after a sleep: %+v, %v", report, err)
	}
	set.Close()
	if lookedUp, _ := network.Seen(); strings.Trim(strings.ReplaceAll(lookedUp, "shop.test", ""), " ") != "" {
		t.Errorf("the browser went its own way: %s", lookedUp)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestWithNoBrowserTheErrorSaysWhatToDo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Find("no-such-browser"); err == nil || !strings.Contains(err.Error(), "browser_path") {
		t.Error(err)
	}
	if path, err := Find(""); runtime.GOOS == "linux" && (err == nil || !strings.Contains(err.Error(), "apt install chromium")) {
		t.Error(path, err)
	}
}
