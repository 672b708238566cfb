//go:build live

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const (
	liveRepository = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
	liveModel      = "SmolLM2-1.7B-Instruct-Q4_0"
)

// cached gives a folder in the user's cache, which install fills the first time.
func cached(t *testing.T, name string, install func(dir string)) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	must(t, err)
	dir := filepath.Join(cache, "bottega-live", name)
	if _, err := os.Stat(dir + ".done"); err != nil {
		t.Logf("installing %s into %s", name, dir)
		must(t, os.RemoveAll(dir))
		must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
		install(dir)
		must(t, os.WriteFile(dir+".done", nil, 0o644))
	}
	return dir
}

func execute(t *testing.T, program string, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

// installLlama gives the folder of llama.cpp's programs.
func installLlama(t *testing.T) string {
	return filepath.Join(cached(t, "llama.cpp", func(dir string) {
		if _, err := exec.LookPath("micromamba"); err != nil {
			t.Fatal("this test takes llama.cpp from conda-forge; install micromamba and put it on PATH")
		}
		execute(t, "micromamba", "create", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge", "llama.cpp=*=cpu*")
	}), "bin")
}

// installPython gives the folder of a virtual environment's programs.
func installPython(t *testing.T, name string, packages ...string) string {
	return filepath.Join(cached(t, name, func(dir string) {
		if exec.Command("python3", "-c", "import venv, ensurepip").Run() != nil {
			t.Fatal("this test needs python3 with venv; on Debian, install python3 and python3-venv")
		}
		execute(t, "python3", "-m", "venv", dir)
		execute(t, filepath.Join(dir, "bin", "pip"), append([]string{"install", "--quiet"}, packages...)...)
	}), "bin")
}

// installModel gives the model's file, made from its publisher's weights.
func installModel(t *testing.T, llamaDir, repository, model string) string {
	recipe := sha256.New()
	for _, name := range []string{"testdata/convert.py", "testdata/smollm2.jinja"} {
		data, err := os.ReadFile(name)
		must(t, err)
		recipe.Write(data)
	}
	dir := cached(t, fmt.Sprintf("%s-%x", model, recipe.Sum(nil)[:4]), func(dir string) {
		python := filepath.Join(installPython(t, "gguf", "gguf", "huggingface_hub"), "python")
		// Beside the result, because the temporary folder may be too small for 7 GB.
		work := filepath.Join(dir, "work")
		whole := filepath.Join(work, "f16.gguf")
		execute(t, python, "testdata/convert.py", repository, work, whole)
		execute(t, filepath.Join(llamaDir, "llama-quantize"), whole, filepath.Join(dir, model+".gguf"), "Q4_0")
		must(t, os.RemoveAll(work))
	})
	return filepath.Join(dir, model+".gguf")
}
