package embed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/internal/llm/local/hub"
)

const (
	defaultRevision = "e9d2a44ca6a05ac6685f3b23709ea57eb7352d5b"
	maxModelBytes   = 1 << 30
)

// ErrDownload means that a model is not here, and could not be fetched.
var ErrDownload = errors.New("the download failed")

// claim waits until no other process is filling a folder.
func claim(ctx context.Context, dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, fmt.Errorf("%w; set HF_HOME to a folder that you can write to", err)
	}
	lock := flock.New(dir + ".lock")
	_, err := lock.TryLockContext(ctx, 100*time.Millisecond)
	return lock, err
}

func (l Library) download(ctx context.Context, name string) error {
	dir := l.folder(name)
	lock, err := claim(ctx, dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if holdsModel(dir) {
		return nil // another process has fetched it meanwhile
	}
	vocabulary, weights, err := l.describe(ctx, name)
	if err != nil {
		return err
	}
	size := vocabulary.Size + weights.Size
	if size > maxModelBytes {
		return fmt.Errorf("it is %d MB, and the limit is %d; choose a static model", size>>20, maxModelBytes>>20)
	}
	after := func(before int64) func(int64) {
		return func(received int64) {
			if l.Progress != nil {
				l.Progress(before+received, size)
			}
		}
	}
	if err := vocabulary.Download(ctx, filepath.Join(dir, tokenizerFile), after(0)); err != nil {
		return err
	}
	return weights.Download(ctx, filepath.Join(dir, weightsFile), after(vocabulary.Size))
}

func (l Library) describe(ctx context.Context, name string) (vocabulary, weights hub.File, err error) {
	if name == DefaultModel {
		vocabulary = hub.File{URL: l.Hub.Address(name, defaultRevision, tokenizerFile), Size: 1_024_340, SHA256: "107bbdcbad4bff1d299b7a4c3a2fb17c52890688b7dd0e4c9deab79d3c4f3d45"}
		weights = hub.File{URL: l.Hub.Address(name, defaultRevision, weightsFile), Size: 32_490_072, SHA256: "75cf7a6c2171b230ad19b1e7d8e0b1aee86da5a02af8e7cacedd9921d227623c"}
		return vocabulary, weights, nil
	}
	folder := ""
	vocabulary, err = l.Hub.Find(ctx, name, tokenizerFile)
	if errors.Is(err, hub.ErrNoFile) {
		if nested, absent := l.Hub.Find(ctx, name, nestedFolder+"/"+tokenizerFile); absent == nil {
			folder, vocabulary, err = nestedFolder+"/", nested, nil
		}
	}
	if err == nil {
		weights, err = l.Hub.Find(ctx, name, folder+weightsFile)
	}
	return vocabulary, weights, err
}
