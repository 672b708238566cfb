package askpass

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"bottega/backend/fault"
	"bottega/backend/internal/proc/serverlog"
	"bottega/backend/internal/sourcecontrol/gitapi"
)

const maxQuestion = 16 << 10

type waiting struct {
	gitapi.GitPrompt
	answer chan string
}

// Prompts holds the questions that wait for the user. Its zero value is ready.
type Prompts struct {
	mu      sync.Mutex
	lastID  int
	queue   []waiting
	changed chan struct{}
}

// Listen takes questions until ctx ends, and returns the variables that send them here.
// The script goes in dir, which the agent must be unable to read. The caller removes it with done.
func (p *Prompts) Listen(ctx context.Context, dir string) (env []string, done func(), err error) {
	self, err := os.Executable()
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return nil, nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	token, script := rand.Text(), filepath.Join(dir, "askpass-"+rand.Text()+".sh")
	done = func() { cancel(); _, _ = listener.Close(), os.Remove(script) }
	text := fmt.Sprintf("#!/bin/sh\n%s='%s %s' exec '%s' \"$@\"\n", variable, listener.Addr(), token, strings.ReplaceAll(filepath.ToSlash(self), "'", `'\''`))
	if err := writeScript(script, text); err != nil {
		done()
		return nil, nil, err
	}
	go fault.Contained("waiting for git's prompts", func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go fault.Contained("relaying git's prompt", func() { p.serve(ctx, connection, token) })()
		}
	})()
	return []string{"GIT_ASKPASS=" + script, "SSH_ASKPASS=" + script, "SSH_ASKPASS_REQUIRE=force"}, done, nil
}

func (p *Prompts) serve(ctx context.Context, connection net.Conn, token string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	var asked question
	if json.NewDecoder(io.LimitReader(connection, maxQuestion)).Decode(&asked) != nil || subtle.ConstantTimeCompare([]byte(asked.Token), []byte(token)) == 0 {
		return
	}
	// ssh withdraws a notice by ending the helper.
	go func() { _, _ = io.Copy(io.Discard, connection); cancel() }()
	w := waiting{gitapi.GitPrompt{Kind: asked.kind(), Text: strings.TrimSpace(serverlog.Plain(asked.Text))}, make(chan string, 1)}
	p.change(func() { p.lastID++; w.ID = p.lastID; p.queue = append(p.queue, w) })
	defer p.change(func() { p.queue = slices.DeleteFunc(p.queue, func(other waiting) bool { return other.ID == w.ID }) })
	select {
	case answer := <-w.answer:
		_ = json.NewEncoder(connection).Encode(answer) // git reports a helper that gave none
	case <-ctx.Done():
	}
}

// kind treats an unrecognised prompt as asking for a secret.
func (q question) kind() gitapi.GitPromptKind {
	switch {
	case q.Hint == "none":
		return gitapi.GitTells
	case q.Hint == "confirm" || strings.Contains(q.Text, "(yes/no"):
		return gitapi.GitAsksConsent
	case strings.HasPrefix(q.Text, "Username for "):
		return gitapi.GitAsksText
	}
	return gitapi.GitAsksSecret
}

func (p *Prompts) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if edit(); p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

func (p *Prompts) first() (first waiting, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	if len(p.queue) > 0 {
		first = p.queue[0]
	}
	return first, p.changed
}

// Next waits until the current prompt differs from the one with the ID seen.
func (p *Prompts) Next(ctx context.Context, seen int) (gitapi.GitPrompt, error) {
	for {
		first, changed := p.first()
		if first.ID != seen {
			return first.GitPrompt, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return gitapi.GitPrompt{}, ctx.Err()
		}
	}
}

// Answer replies to a prompt. Only its first answer counts.
func (p *Prompts) Answer(id int, answer string) error {
	first, _ := p.first()
	if id == 0 || first.ID != id {
		return errors.New("git is no longer waiting for that answer")
	} else if strings.ContainsAny(answer, "\r\n\x00") {
		return errors.New("the answer must be a single line")
	}
	select {
	case first.answer <- answer:
	default:
	}
	return nil
}

// writeScript keeps other goroutines from forking meanwhile. A child that held the file open for writing would keep it from running.
func writeScript(path, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte(text), 0o700)
}
