package hub

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bottega/internal/hubtest"
	"bottega/internal/testkit"
)

var weights = bytes.Repeat([]byte("0123456789"), 1000)

type fixture struct {
	*hubtest.Hub
	t    *testing.T
	path string
}

func setUp(t *testing.T) fixture {
	return fixture{hubtest.Start(t, "Model.gguf", weights), t, filepath.Join(t.TempDir(), "new", "model.gguf")}
}

func (f fixture) find() File {
	f.t.Helper()
	file, err := Hub(f.URL+"/").Find(f.t.Context(), "maker/model", "model.gguf")
	if err != nil {
		f.t.Fatal(err)
	}
	return file
}

func (f fixture) download() error { return f.find().Download(f.t.Context(), f.path, func(int64) {}) }

func (f fixture) wantComplete(content []byte) {
	f.t.Helper()
	if err := f.download(); err != nil {
		f.t.Fatal(err)
	}
	if got, _ := os.ReadFile(f.path); !bytes.Equal(got, content) || parts(f.path) != nil {
		f.t.Fatalf("got %d bytes, not the file's %d, and left %q", len(got), len(content), parts(f.path))
	}
}

func (f fixture) wantUnfinished(err error, reason string, received int64) {
	f.t.Helper()
	wantError(f.t, err, reason)
	if _, err := os.Stat(f.path); err == nil || Received(f.path) != received {
		f.t.Fatalf("stat: %v; %d bytes are kept, not %d", err, Received(f.path), received)
	}
}

var wantError = testkit.FailsWith

func TestABrokenDownloadResumes(t *testing.T) {
	f := setUp(t)
	f.Next(hubtest.Only(weights[:3333]))
	f.wantUnfinished(f.download(), "was interrupted", 3333)
	f.Next(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	f.wantUnfinished(f.download(), "503", 3333)
	f.wantComplete(weights)
	if want := []string{"", "bytes=3333-", "bytes=3333-"}; !slices.Equal(f.Ranges(), want) {
		t.Errorf("asked for %q, want %q", f.Ranges(), want)
	}
}

func TestAMirrorMayIgnoreTheRange(t *testing.T) {
	f := setUp(t)
	f.Next(hubtest.Only(weights[:3333]))
	f.wantUnfinished(f.download(), "was interrupted", 3333)
	f.Next(hubtest.Only(weights))
	f.wantComplete(weights)
}

func TestAFileThatChangedOnTheHubStartsOver(t *testing.T) {
	f := setUp(t)
	f.Next(hubtest.Only(weights[:3333]))
	f.wantUnfinished(f.download(), "was interrupted", 3333)
	newer := bytes.Repeat([]byte("newer"), 900)
	f.Publish(newer)
	f.wantComplete(newer)
}

func TestWrongBytesAreDiscarded(t *testing.T) {
	f := setUp(t)
	f.Next(hubtest.Only(bytes.Repeat([]byte("x"), 2*len(weights))))
	f.wantUnfinished(f.download(), "checksum", 0)
	f.wantComplete(weights)
}

func TestOneDownloadAtATimeWritesAFile(t *testing.T) {
	f := setUp(t)
	f.Next(hubtest.HangAfter(weights[:10]))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := f.find().Download(ctx, f.path, func(received int64) {
		if received == 10 {
			wantError(t, f.download(), "another Bottega window")
			wantError(t, Remove(f.path), "another Bottega window")
			cancel()
		}
	})
	f.wantUnfinished(err, "canceled", 10)
	if err := Remove(f.path); err != nil || Received(f.path) != 0 {
		t.Errorf("Remove: %v, leaving %d bytes", err, Received(f.path))
	}
}

func TestAFileLargerThanTheDiskIsRefusedAtOnce(t *testing.T) {
	f := setUp(t)
	file := f.find()
	file.Size = 1 << 62
	f.wantUnfinished(file.Download(t.Context(), f.path, func(int64) {}), "GB free", 0)
	if len(f.Ranges()) > 0 {
		t.Error("the download began")
	}
}

func TestFindExplainsFailures(t *testing.T) {
	f := setUp(t)
	for _, c := range []struct{ hub, name, want string }{
		{f.URL, "other.gguf", "no longer has"},
		{f.URL, "README.md", "cannot be verified"},
		{f.URL + "/elsewhere", "model.gguf", "404"},
		{f.URL + "/content?", "model.gguf", "did not respond like a model hub"},
		{"no-scheme", "model.gguf", "HF_ENDPOINT"},
	} {
		_, err := Hub(c.hub).Find(t.Context(), "maker/model", c.name)
		wantError(t, err, c.want)
	}
}
