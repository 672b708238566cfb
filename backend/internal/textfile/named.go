package textfile

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/htmlindex"
)

// DecodeAs is Decode for a file that was read before in the named encoding.
// An edit can change which encoding the bytes suggest, but not the real one. If the name does not fit, it falls back to Decode.
func DecodeAs(data []byte, name string) (*File, error) {
	set, known := charsetNamed(name)
	if len(data) == 0 {
		data = []byte(set.bom)
	}
	if !known || !bytes.HasPrefix(data, []byte(set.bom)) || set.isWide() && len(data)%2 != 0 {
		return Decode(data)
	}
	return decodeIn(data, set), nil
}

func (c charset) isWide() bool { return c.encoding == utf16LE || c.encoding == utf16BE }

func charsetNamed(name string) (charset, bool) {
	for _, set := range slices.Concat(marked, []charset{plainUTF8, unmarkedLE, unmarkedBE}) {
		if set.name == name {
			return set, true
		}
	}
	legacy, err := htmlindex.Get(name)
	return charset{name: name, encoding: legacy}, err == nil
}

// InUTF8 is the same lines, each with its ending, in UTF-8 with no byte order mark.
func (f *File) InUTF8() *File {
	data := make([]byte, 0, f.size())
	for _, line := range f.Lines {
		data = append(append(data, line.Text...), line.Ending...)
	}
	return decodeIn(data, plainUTF8)
}
