// Package segment stores a batch of indexed files as one file that never changes, and so can be
// mapped and shared between processes with no lock.
package segment

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"slices"

	"bottega/backend/internal/search/mapped"
	"bottega/backend/internal/search/words"
)

// A segment is the magic, its sections, each after its length and padded to 8 bytes, and a checksum of it all.
const magic = "bseg0001"

// ErrDamaged means that a file is not a whole segment.
var ErrDamaged = errors.New("the segment is damaged")

// Key identifies a file by its path and content.
type Key uint64

// File is an indexed file, whose chunks lie together.
type File struct {
	Key Key
	// Length counts the words of all its chunks.
	Length     uint32
	FirstChunk uint16
	Chunks     uint16
	// Traits are the indexer's to define.
	Traits uint64
}

// Chunk is an indexed passage.
type Chunk struct {
	Start, End uint32
	// namesEnd is where its names end, and those of the next begin.
	namesEnd uint32
	// scale turns its vector back into one of length 1.
	scale  float32
	File   uint16
	Length uint16
}

// Segment is an open file. Its slices must not be changed, nor used after Close.
type Segment struct {
	Path   string
	Files  []File
	Chunks []Chunk

	data  mapped.File
	names []byte
	// terms are in order. The postings of each end at the same place in ends.
	terms    []words.Term
	ends     []uint32
	postings []byte
	// Each chunk has a vector of bytes, and the signs of that vector less the segment's mean.
	vectors []int8
	signs   []byte
}

// Open checks a segment and maps it.
func Open(path string) (*Segment, error) {
	if err := verify(path); err != nil {
		return nil, err
	}
	data, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	rest := data[len(magic):]
	next := func() []byte {
		size := binary.LittleEndian.Uint64(rest)
		section := rest[8:][:size]
		rest = rest[8+padded(int(size)):]
		return section
	}
	s := &Segment{Path: path, data: data}
	err = mapped.Guard(func() error {
		s.Files, s.Chunks, s.names = mapped.As[File](next()), mapped.As[Chunk](next()), next()
		s.terms, s.ends, s.postings = mapped.As[words.Term](next()), mapped.As[uint32](next()), next()
		s.signs, s.vectors = next(), mapped.As[int8](next())
		return nil
	})
	if err != nil {
		data.Close()
		return nil, ErrDamaged
	}
	return s, nil
}

func padded(size int) int { return (size + 7) &^ 7 }

func newChecksum() hash.Hash {
	return crc32.New(crc32.MakeTable(crc32.Castagnoli))
}

// verify reads the file as a stream, which unlike a map leaves none of it in our memory.
func verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum, head := newChecksum(), make([]byte, len(magic))
	body := io.TeeReader(io.LimitReader(file, info.Size()-crc32.Size), sum)
	_, headErr := io.ReadFull(body, head)
	_, bodyErr := io.Copy(io.Discard, body)
	stored, err := io.ReadAll(file)
	if errors.Join(headErr, bodyErr, err) != nil || string(head) != magic || !slices.Equal(stored, sum.Sum(nil)) {
		return fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	return nil
}

// Close unmaps the file.
func (s *Segment) Close() { s.data.Close() }

// Size is that of the file.
func (s *Segment) Size() int64 { return int64(len(s.data)) }

// Names returns the text that was stored with a chunk.
func (s *Segment) Names(chunk int) string {
	from := uint32(0)
	if chunk > 0 {
		from = s.Chunks[chunk-1].namesEnd
	}
	return string(s.names[from:s.Chunks[chunk].namesEnd])
}

// Postings goes, in order, through the chunks that hold a term, with how often each does.
func (s *Segment) Postings(term words.Term) iter.Seq2[int, int] {
	at, found := slices.BinarySearch(s.terms, term)
	if !found {
		return func(func(int, int) bool) {}
	}
	return s.postingsAt(at)
}

// Each posting is a varint: the gap from the last chunk, above four bits of count.
const (
	countBits = 4
	maxCount  = 1<<countBits - 1
)

func (s *Segment) postingsAt(at int) iter.Seq2[int, int] {
	return func(yield func(chunk, count int) bool) {
		from := uint32(0)
		if at > 0 {
			from = s.ends[at-1]
		}
		for data, chunk := s.postings[from:s.ends[at]], 0; len(data) > 0; {
			value, size := binary.Uvarint(data)
			if chunk += int(value >> countBits); size <= 0 || !yield(chunk, int(value&maxCount)) {
				return
			}
			data = data[size:]
		}
	}
}
