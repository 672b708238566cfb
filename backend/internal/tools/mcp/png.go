package mcp

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"unicode"
)

// repairPNG drops the optional chunks whose checksums are wrong, as browsers do. Go's decoder refuses the
// whole image, and even the protocol's reference server sends such a one.
func repairPNG(data []byte) []byte {
	const signature, frame = "\x89PNG\r\n\x1a\n", 12 // a chunk's length, name and checksum
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	mended := []byte(signature)
	for len(rest) >= frame && int64(binary.BigEndian.Uint32(rest)) <= int64(len(rest)-frame) {
		end := frame + int(binary.BigEndian.Uint32(rest))
		if optional := unicode.IsLower(rune(rest[4])); !optional || crc32.ChecksumIEEE(rest[4:end-4]) == binary.BigEndian.Uint32(rest[end-4:]) {
			mended = append(mended, rest[:end]...)
		}
		rest = rest[end:]
	}
	return append(mended, rest...)
}
