package app

import (
	"net/http"
	"os"
	"path"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// pageLoadTimeout is the longest that a loading page keeps programs from being started.
const pageLoadTimeout = time.Second

// pipeGuard keeps the pipes through which Wails sends the page's files from the programs that we start.
// Wails leaves them inheritable, and a file does not finish loading while a shell holds its pipe open.
type pipeGuard struct {
	mu      sync.Mutex
	holders int
	// endPage releases the hold for the page and Wails's own scripts, which bypass all middleware.
	endPage func()
}

func guardPipes(assets http.Handler) http.Handler {
	guard := &pipeGuard{endPage: func() {}}
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/" {
			release := guard.hold()
			time.AfterFunc(pageLoadTimeout, release)
			guard.swapPage(release)()
		}
		assets.ServeHTTP(&guardedResponse{ResponseWriter: response, guard: guard}, request)
		// Our scripts are requested after Wails's, and take far longer.
		if path.Ext(request.URL.Path) == ".js" {
			guard.swapPage(func() {})()
		}
	})
}

func (g *pipeGuard) swapPage(next func()) (previous func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	previous, g.endPage = g.endPage, next
	return previous
}

// hold lets no program start until the pipes made meanwhile are sealed. The holders share one lock,
// because a second would wait behind a program that waits for the first.
func (g *pipeGuard) hold() (release func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holders++; g.holders == 1 {
		syscall.ForkLock.RLock()
	}
	return sync.OnceFunc(func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.holders--; g.holders == 0 {
			sealPipes()
			syscall.ForkLock.RUnlock()
		}
	})
}

func sealPipes() {
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		var info syscall.Stat_t
		fd, _ := strconv.Atoi(entry.Name())
		if fd > syscall.Stderr && syscall.Fstat(fd, &info) == nil && info.Mode&syscall.S_IFMT == syscall.S_IFIFO {
			syscall.CloseOnExec(fd)
		}
	}
}

// guardedResponse covers the moment at which Wails makes the pipe: with the header.
type guardedResponse struct {
	http.ResponseWriter
	guard *pipeGuard
	begun bool
}

func (r *guardedResponse) WriteHeader(status int) {
	defer r.guard.hold()()
	r.begun = true
	r.ResponseWriter.WriteHeader(status)
}

func (r *guardedResponse) Write(data []byte) (int, error) {
	if !r.begun {
		r.WriteHeader(http.StatusOK)
	}
	return r.ResponseWriter.Write(data)
}
