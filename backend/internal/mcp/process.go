package mcp

import (
	"bytes"
	"encoding/json"
	"os/exec"

	"bottega/backend/internal/proc/stdio"
)

const maxMessage = stdio.MaxMessage

// process is a local server. Reading it returns its messages, and writing goes to its input.
type process struct {
	*stdio.Process
	unread []byte
}

func startProcess(cmd *exec.Cmd, log *log) (*process, error) {
	started, err := stdio.Start(nil, cmd, log.add)
	if err != nil {
		return nil, err
	}
	return &process{Process: started}, nil
}

func (p *process) Read(into []byte) (int, error) {
	for len(p.unread) == 0 {
		line, err := p.Next()
		if err != nil {
			return 0, err
		} else if json.Valid(line) {
			p.unread = append(bytes.Clone(adapt(line)), '\n')
		} else {
			p.Log(string(line))
		}
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
