// Package app is the desktop window: the only Go code that imports Wails.
package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"bottega/backend/engine"
	"bottega/backend/fault"
)

//go:generate go test -run TestTheGeneratedTypesAreCurrent -update

const minWidth, minHeight = 860, 560

// Run opens the window and returns when the user quits. It opens on dir, or else on the last folder if it may reopen that.
// If another window has dir, that one comes to the front instead.
func Run(assets fs.FS, icon []byte, dir string, reopen bool) error {
	home, err := engine.FindHome()
	if err != nil {
		return err
	}
	w := newWindow(home)
	w.startDir, w.reopen = dir, reopen
	if dir != "" {
		// Any other error is shown in the window.
		if w.claim, err = home.Claim(dir, nil, true); errors.Is(err, engine.ErrOpenElsewhere) {
			return nil
		}
	}
	left, state := home.Frame(), options.Normal
	if left.Maximised {
		state = options.Maximised
	}
	hideConsoles()
	go startLog()
	return wails.Run(&options.App{
		Title:            "Bottega",
		Width:            max(left.Width, minWidth),
		Height:           max(left.Height, minHeight),
		MinWidth:         minWidth,
		MinHeight:        minHeight,
		MaxWidth:         maxSize(),
		MaxHeight:        maxSize(),
		WindowStartState: state,
		DragAndDrop:      &options.DragAndDrop{EnableFileDrop: true},
		BackgroundColour: ground(home.Settings().Theme, systemIsDark),
		AssetServer:      &assetserver.Options{Assets: assets, Middleware: guardPipes},
		Menu:             w.menu(),
		Bind:             []any{&Bridge{window: w}},
		Logger:           wailsLog{},
		OnStartup:        w.started,
		OnBeforeClose:    func(context.Context) bool { return !w.mayQuit() },
		OnShutdown:       w.shutDown,
		Linux:            &linux.Options{Icon: icon, ProgramName: "bottega", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac: &mac.Options{
			About: &mac.AboutInfo{Title: "Bottega " + engine.Version, Icon: icon}, OnFileOpen: w.handedOver,
			Preferences: &mac.Preferences{TabFocusesLinks: mac.Enabled}, DisableEscapeExitsFullscreen: true,
		},
	})
}

// maxSize stands for no limit. On Linux, Wails takes 0 for the size of the monitor on which the window opens.
func maxSize() int {
	if runtime.GOOS == "linux" {
		return 16384
	}
	return 0
}

func (w *window) shutDown(context.Context) {
	if err := w.closeFolder(); err != nil {
		fault.Log("closing the folder: %v", err)
	}
	w.local.Close()
}

func (w *window) started(ctx context.Context) {
	w.ctx.Store(&ctx)
	w.showTheme(w.home.Settings().Theme)
	zoomView(w.home.Frame().Zoom)
	leaveKeysToThePage()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		w.quit()
	}()
}
