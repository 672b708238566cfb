package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/chans"
)

const (
	loopback       = "127.0.0.1"
	healthInterval = 100 * time.Millisecond
	logTailBytes   = 4096
	// These ports lie below those that systems hand to outgoing connections, so one tends to stay free.
	firstPort, portCount = 20000, 10000
	portTries            = 50
)

// Launcher starts llama-server.
type Launcher interface {
	Installed() bool
	// Launch adds the defaults, as NAME=VALUE, for the variables that the user's environment lacks.
	Launch(args, defaults []string, output *os.File) (Process, error)
}

// Process is a program that must not outlive us.
type Process interface {
	// Wait returns the exit code.
	Wait() int
	// End returns once the program has ended. It is called once.
	End()
}

// server is one run of llama-server.
type server struct {
	model, file, log string
	defaults         []string
	ctx              context.Context
	cancel           context.CancelFunc

	healthy chan struct{}
	port    int // may be read once healthy is closed
	done    chan struct{}
	err     error // may be read once done is closed
}

func baseURLOf(port int) string { return "http://" + addressOf(port) + "/v1" }
func addressOf(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

func (s *server) baseURL() string { return baseURLOf(s.port) }

func (s *server) isHealthy() bool { return chans.Closed(s.healthy) }

func (s *server) stop() {
	if s != nil {
		s.cancel()
		<-s.done
	}
}

// run returns when the server has ended, with the reason.
func (s *server) run(launcher Launcher, wantedPort int, loaded func()) error {
	process, err := s.launch(launcher, wantedPort)
	if err != nil {
		return err
	}
	defer process.End()
	exited := make(chan int, 1)
	go func() { exited <- process.Wait() }()
	checks := time.NewTicker(healthInterval)
	defer checks.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return errStopped
		case code := <-exited:
			return fmt.Errorf("llama-server exited with code %d. A smaller model or a newer llama.cpp often helps", code)
		case <-checks.C:
			if !s.isHealthy() && s.answers() {
				checks.Stop()
				loaded()
				close(s.healthy)
			}
		}
	}
}

func (s *server) launch(launcher Launcher, wantedPort int) (Process, error) {
	log, err := os.OpenFile(s.log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if s.port, err = freePort(wantedPort); err != nil {
		return nil, err
	}
	return launcher.Launch([]string{
		"--model", s.file, "--alias", s.model,
		"--host", loopback, "--port", strconv.Itoa(s.port),
		"--jinja",         // tool calls need the model's own chat template
		"--parallel", "1", // more slots would divide the context window
		"--no-slots", "--no-webui", // neither is needed, and the first can show prompts to other programs
	}, s.defaults, log)
}

func (s *server) answers() bool {
	response, err := get(s.ctx, "http://"+addressOf(s.port)+"/health")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// freePort keeps to the wanted port where it can, because the settings hold the address.
func freePort(wanted int) (int, error) {
	for range portTries {
		if wanted != 0 {
			if listener, err := net.Listen("tcp", addressOf(wanted)); err == nil {
				return wanted, listener.Close()
			}
		}
		wanted = firstPort + rand.IntN(portCount)
	}
	return 0, errors.New("no port is free on " + loopback)
}

func (s *server) logTail() string {
	log, err := os.Open(s.log)
	if err != nil {
		return ""
	}
	defer log.Close()
	_, tooShort := log.Seek(-logTailBytes, io.SeekEnd)
	data, _ := io.ReadAll(log) // whatever could be read still helps
	tail := string(data)
	if _, whole, found := strings.Cut(tail, "\n"); found && tooShort == nil {
		tail = whole
	}
	return strings.ToValidUTF8(strings.TrimSpace(tail), "\ufffd")
}
