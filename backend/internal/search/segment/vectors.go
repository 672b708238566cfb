package segment

import (
	"iter"
	"math"
)

// signs has a bit for each number of each vector: whether it is above the mean of the segment.
func (b *Builder) signs() []byte {
	width := len(b.vectors) / len(b.chunks)
	mean, size := make([]float32, width), signBytes(width)
	for n, chunk := range b.chunks {
		for k, value := range b.vectors[n*width:][:width] {
			mean[k] += float32(value) * chunk.scale
		}
	}
	signs := make([]byte, size*len(b.chunks))
	for n, chunk := range b.chunks {
		bits, scale := signs[n*size:], chunk.scale*float32(len(b.chunks))
		for k, value := range b.vectors[n*width:][:width] {
			bits[k/8] |= byte(math.Float32bits(mean[k]-float32(value)*scale)>>31) << (k % 8)
		}
	}
	return signs
}

// signBytes is a multiple of four.
func signBytes(width int) int { return (width + 31) / 32 * 4 }

func (s *Segment) vector(chunk int) []int8 {
	width := len(s.vectors) / len(s.Chunks)
	return s.vectors[chunk*width:][:width]
}

// Probe is a query's vector, made ready to compare with many.
type Probe struct {
	vector []float32
	// sums has, for each byte of signs and each value of it, the sum of the query's numbers at its set bits.
	sums [][256]float32
}

// NewProbe takes a vector of the model that made the segments.
func NewProbe(vector []float32) *Probe {
	p := &Probe{vector: vector, sums: make([][256]float32, signBytes(len(vector)))}
	for k, value := range vector {
		for bits := range 256 {
			if bits>>(k%8)&1 != 0 {
				p.sums[k/8][bits] += value
			}
		}
	}
	return p
}

// Likeness is the cosine similarity between the query and another vector of the model.
func (p *Probe) Likeness(vector []float32) (sum float32) {
	for k, value := range vector {
		sum += value * p.vector[k]
	}
	return sum
}

// Estimates yields an approximate similarity for each chunk of the wanted files, using only its sign bits.
// It reads an eighth of what Likeness would, and its values are comparable only within one segment.
func (s *Segment) Estimates(p *Probe, wanted []bool) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		sums := p.sums
		for n := range s.Chunks {
			if !wanted[s.Chunks[n].File] {
				continue
			}
			// Four sums, so that one addition need not wait for the last.
			var a, b, c, d float32
			for k, bits := 0, s.signs[n*len(sums):][:len(sums)]; k+3 < len(sums); k += 4 {
				a, b, c, d = a+sums[k][bits[k]], b+sums[k+1][bits[k+1]], c+sums[k+2][bits[k+2]], d+sums[k+3][bits[k+3]]
			}
			if !yield(n, a+b+c+d) {
				return
			}
		}
	}
}

// Likeness is the cosine similarity between the query and a chunk.
func (s *Segment) Likeness(p *Probe, chunk int) (sum float32) {
	for k, value := range s.vector(chunk) {
		sum += float32(value) * p.vector[k]
	}
	return sum * s.Chunks[chunk].scale
}
