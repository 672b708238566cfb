package embed

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bottega/backend/internal/robustio"
	"bottega/backend/internal/search/mapped"
)

// commonRank is the place in a vocabulary at which a token counts half as much as a rare one.
const commonRank = 200

// derive makes a static model, in Model2Vec's layout, from a transformer's table of input embeddings.
// Rows are centred and brought to one length, then weighted down by how common their token is.
func derive(source *static, tensors tensorFile, to string) error {
	table, err := inputTable(tensors)
	if err != nil {
		return err
	}
	rows := source.tokenizer.size
	if table.rows < rows {
		return fmt.Errorf("%s has more tokens than %s; they are from different models", tokenizerFile, weightsFile)
	}
	draft, err := os.MkdirTemp(filepath.Dir(to), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	vocabulary, err := os.ReadFile(filepath.Join(source.dir, tokenizerFile))
	err = errors.Join(err,
		os.WriteFile(filepath.Join(draft, tokenizerFile), vocabulary, 0o600),
		os.WriteFile(filepath.Join(draft, "config.json"), []byte(`{"model_type": "model2vec", "normalize": true}`), 0o600),
		writeTable(filepath.Join(draft, weightsFile), table, rarities(source.tokenizer)))
	if err != nil {
		return err
	}
	return robustio.Rename(draft, to)
}

func inputTable(tensors tensorFile) (*tensor, error) {
	for name := range tensors.headers {
		if strings.HasSuffix(name, "embeddings.word_embeddings.weight") {
			return tensors.find(name)
		}
	}
	return nil, errors.New("it is neither a static model nor a BERT model; choose another, or serve it from an endpoint")
}

// rarities follow from the order of the vocabulary: markers and single characters, then words from the commonest on.
func rarities(t *tokenizer) []float32 {
	firstWord := t.size
	for token, id := range t.starts {
		if len(token) > 1 && 'a' <= token[0] && token[0] <= 'z' {
			firstWord = min(firstWord, int(id))
		}
	}
	weights := make([]float32, t.size)
	for id := range weights {
		rank := float32(max(id-firstWord, 0) + 10)
		weights[id] = rank / (rank + commonRank)
	}
	return weights
}

func writeTable(path string, table *tensor, weights []float32) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	rows, out := len(weights), bufio.NewWriter(file)
	header, _ := json.Marshal(map[string]tensorHeader{"embeddings": {"F16", []int{rows, table.width}, [2]int{0, 2 * rows * table.width}}})
	header = append(header, strings.Repeat(" ", -len(header)&7)...)
	_, _ = out.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)) // Flush reports it

	shift, vector, narrow := make([]float32, table.width), make([]float32, table.width), make([]uint16, table.width)
	for row := range rows {
		table.add(shift, row, -1/float32(rows))
	}
	for row, weight := range weights {
		copy(vector, shift)
		table.add(vector, row, 1)
		normalise(vector)
		for n, value := range vector {
			narrow[n] = toHalf(value * weight)
		}
		_, _ = out.Write(mapped.Bytes(narrow))
	}
	return errors.Join(out.Flush(), file.Sync(), file.Close())
}
