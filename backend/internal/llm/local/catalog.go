package local

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const extension = ".gguf"

// offer is a model that the user can run. A file of the user's own has no repository.
type offer struct {
	id, name, summary, repository string
	// size is shown until a download begins, so that listing models needs no network request.
	size int64
}

// catalog has one model trained for tool calls for each common amount of memory, smallest first.
var catalog = []offer{
	{"Qwen3.5-4B-Q4_K_M", "Qwen3.5 4B", "For small edits, with 8 GB of memory", "unsloth/Qwen3.5-4B-GGUF", 2_740_937_888},
	{"Qwen3.5-9B-Q4_K_M", "Qwen3.5 9B", "General purpose, with 16 GB of memory", "unsloth/Qwen3.5-9B-GGUF", 5_680_522_464},
	{"gpt-oss-20b-MXFP4", "gpt-oss 20B", "Fast for its size, with 24 GB of memory", "ggml-org/gpt-oss-20b-GGUF", 12_109_566_624},
	{"Qwen3.6-35B-A3B-UD-Q4_K_M", "Qwen3.6 35B", "For larger jobs, with 32 GB of memory", "unsloth/Qwen3.6-35B-A3B-GGUF", 22_134_528_992},
}

// predictionCatalog has the models that are small enough to answer between keystrokes.
var predictionCatalog = []offer{
	{"sweep-next-edit-1.5b.q8_0.v2", "Sweep Next-Edit 1.5B", "Rewrites the lines around the cursor", "sweepai/sweep-next-edit-1.5B", 1_537_269_856},
	{"qwen2.5-coder-1.5b-q8_0", "Qwen2.5 Coder 1.5B", "Completes at the cursor, and responds faster", "ggml-org/Qwen2.5-Coder-1.5B-Q8_0-GGUF", 1_646_573_056},
}

// offers are the catalog, then the other model files in the folder.
func (l *Library) offers() []offer {
	all, dir := slices.Clone(l.catalog), l.dir
	entries, _ := os.ReadDir(dir) // the folder comes with the first download
	for _, entry := range entries {
		id, isModel := strings.CutSuffix(entry.Name(), extension)
		listed := slices.ContainsFunc(all, func(o offer) bool { return o.id == id })
		if _, exists := fileSize(filepath.Join(dir, entry.Name())); isModel && exists && !listed {
			all = append(all, offer{id: id, name: id, summary: "Your own file"})
		}
	}
	return all
}

func fileSize(path string) (size int64, exists bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}
