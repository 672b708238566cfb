package embed

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"

	"bottega/backend/internal/search/mapped"
)

// tensor is a list or a table of numbers in a safetensors file.
type tensor struct {
	rows, width int
	// add adds a row, times weight, to sum.
	add func(sum []float32, row int, weight float32)
}

type tensorHeader struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

type tensorFile struct {
	headers map[string]tensorHeader
	data    []byte
}

func parseTensors(file []byte) (tensorFile, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return tensorFile{}, fmt.Errorf("%s is %w, or not a safetensors file", weightsFile, errDamaged)
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	tensors := tensorFile{data: file[end:]}
	if err := json.Unmarshal(file[8:end], &tensors.headers); err != nil {
		return tensorFile{}, fmt.Errorf("%s is %w: %w", weightsFile, errDamaged, err)
	}
	return tensors, nil
}

// find returns nil if there is no tensor of that name.
func (f tensorFile) find(name string) (*tensor, error) {
	header, found := f.headers[name]
	if !found {
		return nil, nil
	}
	shape, from, to := append(header.Shape, 1), header.Offsets[0], header.Offsets[1]
	if len(shape) < 2 || len(shape) > 3 || from < 0 || to < from || to > len(f.data) || min(shape[0], shape[1]) < 1 || max(shape[0], shape[1]) > to-from {
		return nil, fmt.Errorf("%s is %w or cut short", weightsFile, errDamaged)
	}
	data := f.data[from:to]
	t, size := &tensor{rows: shape[0], width: shape[1]}, 0
	if t.add, size = reader(header.Type, data); t.add == nil {
		return nil, fmt.Errorf("%s contains numbers of type %s, which cannot be read here; choose another model", weightsFile, header.Type)
	} else if len(data) != t.rows*t.width*size {
		return nil, fmt.Errorf("%s is %w: %s does not fit its shape", weightsFile, errDamaged, name)
	}
	return t, nil
}

// reader returns a tensor's add for a type of number, and that type's size in bytes.
func reader(kind string, data []byte) (add func([]float32, int, float32), size int) {
	switch kind {
	case "F16":
		return halves(mapped.As[uint16](data)), 2
	case "F32":
		return numbers(mapped.As[float32](data)), 4
	case "F64":
		return numbers(mapped.As[float64](data)), 8
	case "I8":
		return numbers(mapped.As[int8](data)), 1
	case "U8":
		return numbers(data), 1
	case "I16":
		return numbers(mapped.As[int16](data)), 2
	case "U16":
		return numbers(mapped.As[uint16](data)), 2
	case "I32", "U32": // only a mapping is unsigned, and its rows are far below the sign
		return numbers(mapped.As[int32](data)), 4
	case "I64", "U64":
		return numbers(mapped.As[int64](data)), 8
	}
	return nil, 0
}

// at reads one number of a list.
func (t *tensor) at(row int) float32 {
	var value [1]float32
	t.add(value[:], row, 1)
	return value[0]
}

func numbers[T int8 | uint8 | int16 | uint16 | int32 | int64 | float32 | float64](values []T) func([]float32, int, float32) {
	return func(sum []float32, row int, weight float32) {
		for n, value := range values[row*len(sum):][:len(sum)] {
			sum[n] += float32(value) * weight
		}
	}
}

// halfScale is the gap between the exponent biases of 16-bit and 32-bit floats.
const halfScale = 0x1p112

func halves(values []uint16) func([]float32, int, float32) {
	return func(sum []float32, row int, weight float32) {
		for n, half := range values[row*len(sum):][:len(sum)] {
			// Widening the signed number carries the sign to the top; the mask clears its copies.
			sum[n] += math.Float32frombits(uint32(int32(int16(half))<<13)&0x8fffe000) * halfScale * weight
		}
	}
}

// toHalf rounds a number of ordinary size to 16 bits.
func toHalf(value float32) uint16 {
	bits := math.Float32bits(value / halfScale)
	return uint16(bits>>16&0x8000 | (bits&0x7fffffff+0x1000)>>13)
}
