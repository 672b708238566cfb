// Package embedtest gives tests a real embedding model, and Python's reference tools.
package embedtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"bottega/backend/internal/search/embed"
)

// library is fixed before any test moves HOME, so that the model is downloaded once for all runs.
var library = embed.LibraryFromEnvironment()

// Folder holds the model that a user would get by default. It fails if there is none to be had.
func Folder(t testing.TB) string {
	t.Helper()
	dir, err := folder(t)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// FolderOrSkip is Folder, but skips the test where the model cannot be downloaded.
func FolderOrSkip(t testing.TB) string {
	t.Helper()
	if _, err := folder(t); errors.Is(err, embed.ErrDownload) {
		t.Skip(err)
	}
	return Folder(t)
}

func folder(t testing.TB) (string, error) {
	model, err := library.Open(t.Context(), "")
	if err != nil {
		return "", err
	}
	defer model.Close()
	t.Log("the model is", model.Name())
	return model.(interface{ Folder() string }).Folder(), nil
}

// Cache is a folder that lasts between runs.
func Cache(t testing.TB) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "bottega-tests")
}

// Run returns what a program prints.
func Run(t testing.TB, stdin []byte, program string, args ...string) []byte {
	t.Helper()
	var problems bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(stdin), &problems
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, &problems)
	}
	return out
}

// Python runs a script that reads and writes JSON, with semble and model2vec installed.
// That model2vec cannot load a model with tokenizers 1.
func Python(t testing.TB, input, output any, args ...string) {
	t.Helper()
	venv := filepath.Join(Cache(t), "python-1")
	lock := flock.New(venv + ".lock") // packages are tested side by side
	if err := errors.Join(os.MkdirAll(Cache(t), 0o700), lock.Lock()); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	if _, err := os.Stat(filepath.Join(venv, "bin", "semble")); err != nil {
		Run(t, nil, "python3", "-m", "venv", venv)
		Run(t, nil, filepath.Join(venv, "bin", "python"), "-m", "pip", "install", "semble==0.7.0", "model2vec==0.10.0", "tokenizers<1")
	}
	text, err := json.Marshal(input)
	if err == nil {
		err = json.Unmarshal(Run(t, text, filepath.Join(venv, "bin", "python"), args...), output)
	}
	if err != nil {
		t.Fatal(err)
	}
}
