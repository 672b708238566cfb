package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bottega/backend/internal/llm/local/hub"
)

const (
	// DefaultModel is trained on code.
	DefaultModel = "minishlab/potion-code-16M-v2"
	// SpareModel is the fallback when a hub does not serve the default, as with some mirrors.
	SpareModel = "sentence-transformers/all-MiniLM-L6-v2"
	// refusalLasts is how long a hub that refused the default is not asked again.
	refusalLasts = 7 * 24 * time.Hour
)

// Library is a folder of downloaded models, which processes may share.
type Library struct {
	// Dir is Hugging Face's home folder. Our downloads are in a folder of their own in it.
	Dir string
	Hub hub.Hub
	// Progress, if set, is called as a download proceeds.
	Progress func(received, size int64)
}

// LibraryFromEnvironment follows HF_HOME and HF_ENDPOINT.
func LibraryFromEnvironment() Library {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(cmp.Or(home, os.TempDir()), ".cache"))
	return Library{Dir: cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cache, "huggingface")), Hub: hub.FromEnvironment()}
}

// Open loads the model in a folder or, downloading it if need be, the one of that name. "" is the default.
func (l Library) Open(ctx context.Context, name string) (Model, error) {
	if name == "" {
		return l.openDefault(ctx)
	}
	model, err := l.open(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("cannot use the embedding model %s: %w", name, err)
	}
	model.name = name
	return model, nil
}

func (l Library) openDefault(ctx context.Context) (Model, error) {
	mark := l.folder(DefaultModel) + ".refused"
	info, err := os.Stat(mark)
	refuser, _ := os.ReadFile(mark)
	if err != nil || time.Since(info.ModTime()) > refusalLasts || hub.Hub(refuser) != l.Hub || l.stored(DefaultModel) != "" {
		model, err := l.Open(ctx, DefaultModel)
		if _, refused := errors.AsType[hub.Refusal](err); refused {
			_ = os.WriteFile(mark, []byte(l.Hub), 0o600) // without it, the hub is asked again
		} else if err == nil || !errors.Is(err, errForeign) && l.stored(SpareModel) == "" {
			return model, err
		}
	}
	return l.Open(ctx, SpareModel)
}

func (l Library) open(ctx context.Context, name string) (*static, error) {
	name, isFolder := asFolder(name)
	if isFolder {
		return l.load(ctx, name)
	}
	if !isRepository(name) {
		return nil, errUnknownName
	}
	if dir := l.stored(name); dir != "" {
		model, err := l.load(ctx, dir)
		if err == nil || dir != l.folder(name) || !errors.Is(err, errDamaged) {
			return model, err
		}
		if err := os.RemoveAll(dir); err != nil {
			return nil, err
		}
	}
	if err := l.download(ctx, name); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDownload, err)
	}
	return l.load(ctx, l.folder(name))
}

func isRepository(name string) bool {
	owner, model, _ := strings.Cut(name, "/")
	plain := func(part string) bool {
		return part != "" && part[0] != '.' && strings.Trim(strings.ToLower(part), "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
	}
	return plain(owner) && plain(model)
}

func (l Library) folder(name string) string {
	return filepath.Join(l.Dir, "bottega", strings.ReplaceAll(name, "/", "--"))
}

// stored finds a model among our downloads, or else among those of Hugging Face's own clients.
func (l Library) stored(name string) string {
	theirs := filepath.Join(l.Dir, "hub", "models--"+strings.ReplaceAll(name, "/", "--"))
	revision, _ := os.ReadFile(filepath.Join(theirs, "refs", "main"))
	for _, dir := range []string{l.folder(name), filepath.Join(theirs, "snapshots", strings.TrimSpace(string(revision)))} {
		if holdsModel(dir) || holdsModel(filepath.Join(dir, nestedFolder)) {
			return dir
		}
	}
	return ""
}

func holdsModel(dir string) bool {
	_, tokenizerErr := os.Stat(filepath.Join(dir, tokenizerFile))
	_, weightsErr := os.Stat(filepath.Join(dir, weightsFile))
	return tokenizerErr == nil && weightsErr == nil
}

// load opens a static model, which it first makes if the folder holds a transformer.
func (l Library) load(ctx context.Context, dir string) (*static, error) {
	source, tensors, err := openParts(dir)
	if err != nil {
		return nil, err
	}
	if err = source.findTable(tensors); err == nil {
		return source, nil
	}
	defer source.Close()
	if !errors.Is(err, errNotStatic) {
		return nil, err
	}
	derived := l.folder(strings.ReplaceAll(source.id, " ", "-"))
	lock, err := claim(ctx, derived)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if model, err := openStatic(derived); err == nil {
		return model, nil
	}
	if err := os.RemoveAll(derived); err != nil {
		return nil, err
	}
	if err := derive(source, tensors, derived); err != nil {
		return nil, err
	}
	return openStatic(derived)
}
