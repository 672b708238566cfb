package acp

import (
	"context"
	"errors"
	"maps"
	"os/exec"
	"slices"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/event"
	"bottega/backend/internal/store"
)

const (
	// presetSignIn is the id of the way that a preset has to sign in.
	presetSignIn = "bottega-terminal"
	// signInTimeout is how long the user has to finish in their browser.
	signInTimeout = 10 * time.Minute
)

// signIns prefers ways that run in a terminal, where the user sees what happens.
func (s *session) signIns() []event.Option {
	var inTerminal, others []event.Option
	for _, method := range s.about.AuthMethods {
		if way := method.Terminal; way != nil {
			inTerminal = append(inTerminal, event.Option{ID: string(way.Id), Label: way.Name})
		} else if way := method.Agent; way != nil {
			others = append(others, event.Option{ID: string(way.Id), Label: way.Name})
		}
	}
	switch {
	case inTerminal != nil:
		return inTerminal
	case s.launch.SignIn != nil:
		return []event.Option{{ID: presetSignIn, Label: s.launch.Title}}
	}
	return others
}

// SignIn begins one of an agent's ways to sign in. It returns a program to run in a terminal, or nil once the agent
// has done it by itself. Either way, the agent alone keeps the result.
func (p *Pool) SignIn(ctx context.Context, chat, agent, way string) (program *exec.Cmd, err error) {
	err = p.outsideTurn(ctx, chat, agent, func(ctx context.Context, held *slot, _ store.AgentSession) error {
		s := held.session
		if !slices.ContainsFunc(s.signIns(), func(offered event.Option) bool { return offered.ID == way }) {
			return errors.New(s.launch.Title + " no longer offers that sign-in method")
		}
		if program = s.signInProgram(way); program != nil {
			held.end() // the next one reads the new sign-in
			return nil
		}
		if err := s.request(sdk.AgentMethodAuthenticate, sdk.AuthenticateRequest{MethodId: sdk.AuthMethodId(way)}); err != nil {
			return err
		}
		defer s.takeLog() // nothing of a sign-in is stored
		return s.await(ctx, signInTimeout, s, nil)
	})
	return program, err
}

func (s *session) signInProgram(way string) *exec.Cmd {
	if way == presetSignIn {
		return s.launch.Command(s.launch.SignIn...)
	}
	for _, method := range s.about.AuthMethods {
		if described := method.Terminal; described != nil && string(described.Id) == way {
			program := s.launch.Command(slices.Concat(s.launch.Args, described.Args)...)
			for _, name := range slices.Sorted(maps.Keys(described.Env)) {
				program.Env = append(program.Env, name+"="+described.Env[name])
			}
			return program
		}
	}
	return nil
}
