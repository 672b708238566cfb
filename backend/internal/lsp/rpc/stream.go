package rpc

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
)

const (
	// maxMessage is the most that is read as one message, and maxBacklog the most that may wait to be written.
	maxMessage = 64 << 20
	maxBacklog = 64 << 20
)

// stream frames messages, and queues those that the program has not yet read.
type stream struct {
	from, to *os.File
	reader   *bufio.Reader

	mu      sync.Mutex
	backlog []byte
	writing bool
}

func newStream(from, to *os.File) *stream {
	return &stream{from: from, to: to, reader: bufio.NewReaderSize(from, 64<<10)}
}

func (s *stream) WriteObject(message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.backlog) > maxBacklog {
		_ = s.Close() // the program has stopped reading
		return ErrClosed
	}
	s.backlog = append(fmt.Appendf(s.backlog, "Content-Length: %d\r\n\r\n", len(data)), data...)
	if !s.writing {
		s.writing = true
		go s.flush()
	}
	return nil
}

func (s *stream) flush() {
	for {
		s.mu.Lock()
		data := s.backlog
		s.backlog, s.writing = nil, len(data) > 0
		s.mu.Unlock()
		if len(data) == 0 {
			return
		}
		if _, err := s.to.Write(data); err != nil {
			_ = s.Close()
		}
	}
}

// ReadObject skips lines that are no header, since wrapper scripts print banners.
func (s *stream) ReadObject(into any) error {
	length := -1
	for {
		line, err := s.reader.ReadSlice('\n')
		if errors.Is(err, os.ErrClosed) {
			return io.EOF
		} else if err != nil {
			return err
		}
		name, value, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		if name == "" && length >= 0 {
			break
		}
		if strings.EqualFold(name, "Content-Length") {
			if length, err = strconv.Atoi(strings.TrimSpace(value)); err != nil || length < 0 || length > maxMessage {
				return fmt.Errorf("a message must have a length of at most %d MiB, not %q", maxMessage>>20, value)
			}
		}
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(s.reader, data); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (s *stream) Close() error { return errors.Join(s.from.Close(), s.to.Close()) }
