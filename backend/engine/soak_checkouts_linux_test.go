package engine

import (
	"fmt"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

// useWorktree has our agent and then a hosted one work in a new worktree, which is applied, and removed while their processes run.
func (s *soaker) useWorktree() {
	ctx, name := s.t.Context(), fmt.Sprint("task", s.rounds)
	s.chat = NewChatID()
	s.inWorktree(name)
	s.play([]modeltest.Reply{
		modeltest.Patch("*** Add File: patched.txt", "+"+name),
		modeltest.Shell("exec 3>> made.txt; echo " + name + " >&3; sleep 600 &"),
		readLints("main.go"),
		modeltest.Use("SemanticSearch", modeltest.Args{"query": "where is the price printed"}),
	}, "undefined: price")
	s.hostedTurn()
	applied, err := s.ApplyWorktree(ctx, name, false)
	if s.must(err); fmt.Sprint(applied.Files) != "[hosted.txt made.txt patched.txt]" {
		s.t.Fatalf("%s: %+v", name, applied)
	}
	s.rejectAll()
	s.must(s.RemoveWorktree(ctx, name))
	s.must(s.DeleteWorktree(ctx, name))
}

// useHostedAgent runs two turns in the main checkout, and stops a third, which ends the agent.
func (s *soaker) useHostedAgent() {
	s.chat = NewChatID()
	s.hostedTurn()
	s.hostedTurn()
	s.write("mine.txt", fmt.Sprint(s.rounds))
	s.agent.Next(agentStep{Run: "echo again >> hosted.txt"}, agentStep{Say: "Halfway"}, agentStep{Hang: true})
	s.stopHalfway()
	s.wantAuthors("hosted.txt<other")
	s.rejectAll()
	s.forget()
}

func (s *soaker) hostedTurn() {
	s.must(s.SetChatModel(s.chat, event.ModelChoice{Agent: "other"}))
	s.agent.Next(agentStep{Flood: 200}, agentStep{Detach: "sleep 600"}, agentStep{Run: "seq 2000 >> hosted.txt"}, agentStep{Say: "Done."})
	s.turn("Go on.")
}

func (s *soaker) rejectAll() {
	decided, err := s.Reject(s.t.Context(), nil, false)
	if s.must(err); len(decided.Paths) == 0 || len(decided.Refused) > 0 {
		s.t.Fatalf("round %d: %+v", s.rounds, decided)
	}
}
