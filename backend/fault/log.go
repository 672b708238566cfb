package fault

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const (
	maxLogBytes   = 1 << 20
	maxEntryBytes = 32 << 10
	olderLogs     = 2
	// A shorter key is a placeholder, such as "none", and hiding it would garble words.
	shortestKey = 8
)

var (
	logPath atomic.Pointer[string]
	keys    sync.Map
)

// LogTo names the log, which several processes may share. It opens nothing. Until it is called, entries are dropped.
func LogTo(path string) { logPath.Store(&path) }

// Hide keeps a key out of the log.
func Hide(key string) {
	if len(key) >= shortestKey {
		keys.Store(key, true)
	}
}

// Log adds an entry. If it cannot be written it is dropped, since there is nowhere left to say so.
func Log(format string, args ...any) {
	text := withoutKeys(fmt.Sprintf(format, args...))
	text = strings.ToValidUTF8(strings.TrimSpace(text[:min(len(text), maxEntryBytes)]), "?")
	entry := fmt.Sprintf("%s [%d] %s\n", time.Now().Format(time.RFC3339), os.Getpid(), strings.ReplaceAll(text, "\n", "\n\t"))
	withLog(len(entry), func(file *os.File) { _, _ = file.WriteString(entry) })
}

// Writer makes an entry of each write.
type Writer struct{}

func (Writer) Write(text []byte) (int, error) {
	Log("%s", text)
	return len(text), nil
}

// LogCrashes has the runtime copy the report of a fatal error to the log.
func LogCrashes() {
	withLog(0, func(file *os.File) { _ = debug.SetCrashOutput(file, debug.CrashOptions{}) })
}

// withLog opens the log with room for so many bytes more.
func withLog(room int, use func(*os.File)) {
	path := logPath.Load()
	if path == nil || os.MkdirAll(filepath.Dir(*path), 0o700) != nil {
		return
	}
	lock := flock.New(filepath.Join(filepath.Dir(*path), ".lock"))
	if lock.Lock() != nil {
		return
	}
	defer lock.Close()
	if info, err := os.Stat(*path); err == nil && info.Size()+int64(room) > maxLogBytes {
		rotate(*path)
	}
	if file, err := os.OpenFile(*path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		defer file.Close()
		use(file)
	}
}

// rotate copies and empties the log instead of renaming it, because every process holds it open for its crash report.
func rotate(path string) {
	older := func(n int) string { return fmt.Sprintf("%s.%d", path, n) }
	for n := olderLogs; n > 1; n-- {
		_ = os.Rename(older(n-1), older(n))
	}
	if file, err := os.Open(path); err == nil {
		text, _ := io.ReadAll(io.LimitReader(file, maxLogBytes))
		_ = file.Close()
		_ = os.WriteFile(older(1), text, 0o600)
	}
	_ = os.Truncate(path, 0)
}

// keyShapes matches text that looks like a key, to catch keys never passed to Hide. Group 1 or 2 is the text before the key.
var keyShapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\bbearer\s+|(?:key|token|secret|password|authorization)["']?\s*[=:]\s*["']?(?:(?:bearer|basic)\s+)?)[\w.~+/=%-]{8,}` +
		`|(://[^\s/:@]*:)[^\s/@]+@|\b(?:sk|gh[pousr]|github_pat|hf|gsk|xai)[-_][\w-]{12,}|\bAIza[\w-]{20,}`)
})

func withoutKeys(text string) string {
	for key := range keys.Range {
		text = strings.ReplaceAll(text, key.(string), "[hidden]")
	}
	return keyShapes().ReplaceAllString(text, "$1$2[hidden]")
}
