package proc

import "bytes"

// ScanFields is a bufio.SplitFunc for output whose fields each end with a NUL, the one byte
// that no argument, path or variable can hold.
func ScanFields(data []byte, _ bool) (advance int, field []byte, err error) {
	if end := bytes.IndexByte(data, 0); end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}
