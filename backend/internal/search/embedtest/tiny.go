package embedtest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"

	"bottega/backend/internal/search/mapped"
)

// Tiny returns the two files of a static model that knows only these groups of words, each group alike within itself.
func Tiny(groups ...string) (tokenizer, weights []byte) {
	vocabulary, table := map[string]int{"[UNK]": 0}, make([]float32, len(groups))
	for n, group := range groups {
		for word := range strings.FieldsSeq(group) {
			row := make([]float32, len(groups))
			row[n] = 1
			vocabulary[word], table = len(vocabulary), append(table, row...)
		}
	}
	words, _ := json.Marshal(vocabulary)
	tokenizer = fmt.Appendf(nil, `{"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": %s}}`, words)
	header := fmt.Sprintf(`{"embeddings": {"dtype": "F32", "shape": [%d, %d], "data_offsets": [0, %d]}}`, len(vocabulary), len(groups), 4*len(table))
	weights = append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	return tokenizer, append(weights, mapped.Bytes(table)...)
}
