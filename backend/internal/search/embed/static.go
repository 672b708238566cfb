package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"bottega/backend/internal/search/mapped"
)

const (
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
	// nestedFolder is where Sentence Transformers may keep those two.
	nestedFolder = "0_StaticEmbedding"
	// maxTokens is how much of a text counts, as in Model2Vec.
	maxTokens = 512
)

var (
	errNotStatic = errors.New("it is not a static model")
	errForeign   = errors.New("its tokenizer cannot run here")
	errDamaged   = errors.New("damaged")
)

// static is a Model2Vec model: a text's vector is the mean of a table's rows, one for each token.
type static struct {
	name, id, dir string
	file          mapped.File
	tokenizer     *tokenizer
	table         *tensor
	// A model whose tokens share rows has a weight and a row for each token.
	weights, mapping *tensor
}

// openParts reads what static models and transformers have in common.
func openParts(dir string) (*static, tensorFile, error) {
	if nested := filepath.Join(dir, nestedFolder); !holdsModel(dir) && holdsModel(nested) {
		dir = nested
	}
	text, err := os.ReadFile(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return nil, tensorFile{}, fmt.Errorf("a model's folder must contain %s and %s: %w", tokenizerFile, weightsFile, err)
	}
	m := &static{dir: dir}
	if m.tokenizer, err = parseTokenizer(text); err != nil {
		return nil, tensorFile{}, err
	}
	if m.file, err = mapped.Open(filepath.Join(dir, weightsFile)); err != nil {
		return nil, tensorFile{}, err
	}
	tensors, err := parseTensors(m.file)
	if err != nil {
		m.Close()
		return nil, tensorFile{}, err
	}
	// Samples tell models apart without reading the whole table at every start.
	sum := crc32.ChecksumIEEE(text)
	for at := 0; at < len(m.file); at += 1 << 20 {
		sum = crc32.Update(sum, crc32.IEEETable, m.file[at:min(at+4096, len(m.file))])
	}
	m.id = fmt.Sprintf("static %08x %d", sum, len(m.file))
	return m, tensors, nil
}

func openStatic(dir string) (*static, error) {
	m, tensors, err := openParts(dir)
	if err != nil {
		return nil, err
	}
	if err := m.findTable(tensors); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *static) findTable(tensors tensorFile) error {
	var errs [4]error
	var other *tensor
	m.table, errs[0] = tensors.find("embeddings")
	other, errs[1] = tensors.find("embedding.weight") // Sentence Transformers' name for it
	m.weights, errs[2] = tensors.find("weights")
	m.mapping, errs[3] = tensors.find("mapping")
	if m.table = cmp.Or(m.table, other); m.table == nil {
		return cmp.Or(errors.Join(errs[:]...), errNotStatic)
	}
	short := func(list *tensor) bool { return list != nil && (list.rows < m.tokenizer.size || list.width != 1) }
	if short(m.weights) || short(m.mapping) || m.mapping == nil && m.table.rows < m.tokenizer.size {
		return fmt.Errorf("%s has more tokens than %s; they are from different models", tokenizerFile, weightsFile)
	}
	return cmp.Or(errors.Join(errs[:]...), m.checkMapping())
}

func (m *static) checkMapping() error {
	for id := 0; m.mapping != nil && id < m.tokenizer.size; id++ {
		if row := int(m.mapping.at(id)); row < 0 || row >= m.table.rows {
			return fmt.Errorf("%s is %w: it gives a token row %d of %d", weightsFile, errDamaged, row, m.table.rows)
		}
	}
	return nil
}

func (m *static) Name() string     { return m.name }
func (m *static) ID() string       { return m.id }
func (m *static) Folder() string   { return m.dir }
func (m *static) ReadsOrder() bool { return false }
func (m *static) Close()           { m.file.Close() }

func (m *static) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	return vectors, mapped.Guard(func() error {
		var ids []int32
		for n, text := range texts {
			ids = m.tokenizer.tokens(ids[:0], text)
			vectors[n] = m.mean(ids[:min(len(ids), maxTokens)])
		}
		return nil
	})
}

func (m *static) mean(ids []int32) []float32 {
	sum := make([]float32, m.table.width)
	slices.Sort(ids) // so that a row is read once, however often its token comes
	for start, end := 0, 0; start < len(ids); start = end {
		for end < len(ids) && ids[end] == ids[start] {
			end++
		}
		row, weight := int(ids[start]), float32(end-start)
		if m.weights != nil {
			weight *= m.weights.at(row)
		}
		if m.mapping != nil {
			row = int(m.mapping.at(row))
		}
		m.table.add(sum, row, weight)
	}
	normalise(sum)
	return sum
}
