package segment

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bottega/backend/internal/atomicfile"
	"bottega/backend/internal/search/mapped"
	"bottega/backend/internal/search/words"
)

const (
	// Full is how many chunks make a segment worth writing. With one more file they must still number under 65,536.
	Full = 8192
	// Extension ends the name of a whole segment.
	Extension = ".segment"
)

// Builder gathers files for a segment.
type Builder struct {
	files   []File
	chunks  []Chunk
	names   []byte
	vectors []int8
	// embedded counts the chunks that have their vector.
	embedded int
	// postings hold a term, a chunk and a count, from the top bits down, so that they sort quickly.
	postings []uint64
}

// Chunks counts those added.
func (b *Builder) Chunks() int { return len(b.chunks) }

// AddFile begins a file.
func (b *Builder) AddFile(key Key, traits uint64) {
	b.files = append(b.files, File{Key: key, FirstChunk: uint16(len(b.chunks)), Traits: traits})
}

// AddChunk adds to the last file. It sorts terms, in which each is as often as it counts.
func (b *Builder) AddChunk(start, end, length int, names string, terms []words.Term) {
	slices.Sort(terms)
	for from, to := 0, 0; from < len(terms); from = to {
		for to < len(terms) && terms[to] == terms[from] {
			to++
		}
		b.post(terms[from], len(b.chunks), to-from)
	}
	b.addChunk(Chunk{Start: uint32(start), End: uint32(end), Length: uint16(min(length, math.MaxUint16))}, names)
}

func (b *Builder) addChunk(chunk Chunk, names string) {
	b.names = append(b.names, names...)
	chunk.File, chunk.namesEnd = uint16(len(b.files)-1), uint32(len(b.names))
	b.chunks = append(b.chunks, chunk)
	b.files[chunk.File].Chunks++
	b.files[chunk.File].Length += uint32(chunk.Length)
}

func (b *Builder) post(term words.Term, chunk, count int) {
	b.postings = append(b.postings, uint64(term)<<32|uint64(chunk)<<16|uint64(min(count, maxCount)))
}

// AddVector gives the next chunk its vector. Either every chunk gets one, or none does.
func (b *Builder) AddVector(vector []float32) {
	var largest float32
	for _, value := range vector {
		if size := math.Float32frombits(math.Float32bits(value) &^ (1 << 31)); size > largest {
			largest = size
		}
	}
	factor := math.MaxInt8 / max(largest, 1e-9)
	for _, value := range vector {
		b.vectors = append(b.vectors, int8(int32(value*factor+128.5)-128))
	}
	b.chunks[b.embedded].scale = 1 / factor
	b.embedded++
}

// Copy adds those files of a segment that are wanted.
func (b *Builder) Copy(from *Segment, wanted []bool) {
	moved := make([]int, len(from.Chunks)) // the new place, counted from 1
	for n, file := range from.Files {
		if !wanted[n] {
			continue
		}
		b.AddFile(file.Key, file.Traits)
		for chunk := int(file.FirstChunk); chunk < int(file.FirstChunk+file.Chunks); chunk++ {
			b.addChunk(from.Chunks[chunk], from.Names(chunk))
			b.vectors, moved[chunk] = append(b.vectors, from.vector(chunk)...), len(b.chunks)
		}
	}
	b.embedded = len(b.chunks)
	for at, term := range from.terms {
		for chunk, count := range from.postingsAt(at) {
			if moved[chunk] != 0 {
				b.post(term, moved[chunk]-1, count)
			}
		}
	}
}

// Write stores what was added, if anything was, as a new segment in dir, and empties the builder.
// Names sort by age.
func (b *Builder) Write(dir string) error {
	if len(b.chunks) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	name := fmt.Sprintf("%016x-%.8s%s", time.Now().UnixNano(), rand.Text(), Extension)
	// After a crash, the checksum reveals a damaged segment, and its files are indexed again.
	if err := atomicfile.StreamCache(filepath.Join(dir, name), b.encode); err != nil {
		return err
	}
	*b = Builder{chunks: b.chunks[:0], names: b.names[:0], vectors: b.vectors[:0], postings: b.postings[:0]}
	return nil
}

func (b *Builder) encode(to io.Writer) error {
	terms, ends, postings := b.encodePostings()
	sum := newChecksum()
	out := bufio.NewWriter(io.MultiWriter(to, sum))
	_, _ = out.WriteString(magic) // Flush reports what fails
	for _, section := range [][]byte{
		mapped.Bytes(b.files), mapped.Bytes(b.chunks), b.names, mapped.Bytes(terms), mapped.Bytes(ends), postings, b.signs(), mapped.Bytes(b.vectors),
	} {
		_, _ = out.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(section))))
		_, _ = out.Write(section)
		_, _ = out.Write(make([]byte, padded(len(section))-len(section)))
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err := to.Write(sum.Sum(nil))
	return err
}

func (b *Builder) encodePostings() (terms []words.Term, ends []uint32, data []byte) {
	slices.Sort(b.postings)
	var last uint64
	for _, posting := range b.postings {
		term, chunk := words.Term(posting>>32), posting>>16&math.MaxUint16
		if len(terms) == 0 || term != terms[len(terms)-1] {
			terms, ends, last = append(terms, term), append(ends, 0), 0
		}
		data = binary.AppendUvarint(data, (chunk-last)<<countBits|posting&maxCount)
		ends[len(ends)-1], last = uint32(len(data)), chunk
	}
	return terms, ends, data
}
