package review

import (
	"os/exec"
	"testing"
	"time"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/reviewapi"
)

func (f *fixture) beginFor(chat, text string) *Command {
	command, err := f.BeginCommand(f.ctx, chat, text, f.traced)
	f.check(err)
	return command
}

func TestATraceTellsEachWriterApart(t *testing.T) {
	eachTracedWay(t, "seq 3 | tee mine gone > kept", func(f *fixture) {
		start := f.checkpoint()
		server, other := f.begin("serve"), f.second()
		other.traced = true
		build := other.beginFor("other chat", "build")
		f.check(errorOf(server.Background()))
		f.EndTurn(chat)
		f.Run("echo 4 >> mine; rm gone; touch notes")
		f.within(server, "touch served")
		f.within(build, "touch built")
		f.wantPending("built:A1 served:A1")
		f.equal(f.end(server), "[{served 0 added 0 0 }]")
		f.equal(f.end(build), "[{built 0 added 0 0 }]")
		f.done(f.Restore(f.ctx, chat, start, false))
		f.equal(f.Run("ls | xargs; cat mine | xargs"), "built kept mine notes\n1 2 3 4")
	})
}

func TestAFileThatBothWroteIsOfUnknownAuthor(t *testing.T) {
	const agent, user = "a", "u"
	for name, c := range map[string]struct {
		steps []string
		// forced is what a forced reject leaves.
		forced string
	}{
		"user first":         {[]string{user, "echo mine >> f", agent, "echo agent >> f"}, "old mine"},
		"overwritten":        {[]string{user, "echo mine > f", agent, "echo agent > f"}, "mine"},
		"user last":          {[]string{agent, "echo agent >> f", user, "echo mine >> f"}, "old"},
		"saved by a rename":  {[]string{agent, "echo agent >> f", user, "sed -i s/agent/mine/ f"}, "old"},
		"between two writes": {[]string{agent, "echo 1 > f", user, "echo mine > f", agent, "echo 2 > f"}, "mine"},
		"made again":         {[]string{agent, "rm f", user, "echo mine > f"}, "old"},
		"then moved over it": {[]string{agent, "echo agent > g", user, "echo mine > g", agent, "mv g f"}, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			eachTracedWay(t, "echo old > f", func(f *fixture) {
				command := f.begin("edit")
				for n := 0; n < len(c.steps); n += 2 {
					if c.steps[n] == agent {
						f.within(command, c.steps[n+1])
					} else {
						f.Run(c.steps[n+1])
					}
				}
				f.end(command)
				before := f.Run("cat f")
				decided, err := f.Reject(f.ctx, hunk("f", 0), false)
				f.equal(f.refusals(decided, err), "f:conflict")
				f.equal(decided.Refused[0].Conflict, reviewapi.UnknownConflict)
				f.equal(f.Run("cat f"), before)
				f.done(f.Reject(f.ctx, hunk("f", 0), true))
				f.equal(f.Run("cat f | xargs"), c.forced)
			})
		})
	}
}

func TestAnEditToAFileThatACommandHoldsOpenIsNoticed(t *testing.T) {
	eachTracedWay(t, "", func(f *fixture) {
		server, shell := f.begin("serve"), exec.Command("sh", "-c", "exec 3> log; echo started >&3; echo; read _; true")
		shell.Dir = f.Root()
		input, _ := shell.StdinPipe()
		output, _ := shell.StdoutPipe()
		f.check(writetrace.Start(shell, server.Observe))
		f.check(errorOf(output.Read(make([]byte, 1))))
		f.wantPending("log:A1")
		<-time.After(150 * time.Millisecond) // the least time in which a person is taken to save a file
		f.Run("echo mine >> log")
		f.wantPending("log:A1?")
		f.check(input.Close())
		f.check(shell.Wait())
	})
}

func TestWorkThatAServerMayHaveDoneIsOfUnknownAuthor(t *testing.T) {
	eachTracedWay(t, "", func(f *fixture) {
		command := f.begin("docker build")
		command.Observe(writetrace.Call{Op: writetrace.Delegate})
		f.within(command, "touch own")
		f.Run("touch daemons")
		f.end(command)
		f.wantPending("daemons:A1? own:A1")
	})
}

func TestWithoutATraceOnlyALoneForegroundCommandGetsAChange(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(f *fixture, command *Command)
		want      string
	}{
		"quick":          {func(*fixture, *Command) {}, "named file:A1 other:A1"},
		"seen midway":    {func(f *fixture, _ *Command) { f.wantPending("named file:A1? other:A1?") }, "named file:A1 other:A1"},
		"slow":           {func(f *fixture, _ *Command) { f.quick = 0 }, "named file:A1 other:A1?"},
		"in background":  {func(f *fixture, c *Command) { f.check(errorOf(c.Background())) }, "named file:A1? other:A1?"},
		"not alone":      {func(f *fixture, _ *Command) { f.end(f.beginFor("other chat", "true")) }, "named file:A1? other:A1?"},
		"busy terminal":  {func(f *fixture, _ *Command) { f.userBusy = func(time.Time) bool { return true } }, "named file:A1? other:A1?"},
		"with jobs left": {func(f *fixture, c *Command) { f.check(errorOf(c.LeaveJobs())); f.Run("touch late") }, "late:A1? named file:A1 other:A1"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, false, "")
			command := f.begin(`make "./named file" another`)
			f.Run("touch 'named file' other")
			c.meanwhile(f, command)
			f.end(command)
			f.wantPending(c.want)
		})
	}
}

func (f *fixture) scoped(scope reviewapi.Scope) (targets []reviewapi.Target) {
	review, err := f.Pending(f.ctx, scope)
	f.check(err)
	for _, file := range review.Files {
		targets = append(targets, reviewapi.Target{Path: file.Path, Version: file.Version, Scope: scope})
	}
	return targets
}

func TestAScopeShowsAndDecidesOnlyItsOwnHunks(t *testing.T) {
	setUp := func() *fixture {
		f := newFixture(t, false, "seq 9 > f")
		f.checkpoint()
		f.command("sed -i s/1/first/ f; seq 3 > added")
		f.checkpoint()
		f.write("f", lines("first 2 3 4 last 6 7 8 9"))
		f.write("added", lines("1 2 3 last"))
		f.check(errorOf(f.Checkpoint("other")))
		f.check(f.Writer("other").Write(f.ctx, []Edit{f.edit("f", lines("first 2 3 4 last other 7 8 9")), f.edit("others", "x")}))
		return f
	}
	lastTurn := reviewapi.Scope{Chat: chat, LastTurn: true}
	f := setUp()
	f.equal(len(f.pending().Files[1].Sources), 3)
	diff, err := f.Diff(f.ctx, "added", lastTurn)
	f.check(err)
	f.equal([]any{diff.File.Status, diff.Before, diff.Hunks[0].Lines}, []any{"modified", lines("1 2 3"), "{3 0 3 1}"})
	f.done(f.Reject(f.ctx, f.scoped(lastTurn), false))
	f.equal(f.Run("cat f added others | xargs"), "first 2 3 4 5 other 7 8 9 1 2 3 x")
	f.equal(f.scoped(lastTurn), "[]")

	f = setUp()
	f.done(f.Accept(f.ctx, f.scoped(reviewapi.Scope{Chat: "other"})))
	f.rejectAll()
	f.equal(f.Run("cat f others | xargs; ls | xargs"), "1 2 3 4 5 other 7 8 9 x\nf others")

	f = setUp()
	byCommand := reviewapi.Scope{Command: f.pending().Files[1].Sources[0].Command}
	f.equal(f.refusals(f.Reject(f.ctx, f.scoped(byCommand), false)), "added:conflict")
	f.wantFile("f", lines("1 2 3 4 last other 7 8 9"))
}

func TestUndoingTheUsersOwnEditBringsThePendingStateBack(t *testing.T) {
	f := newFixture(t, false, "seq 9 > f")
	f.command("sed -i 's/[19]/agent/' f; echo new > added")
	f.Run("mv added ../added; cp f ../f; sed -i 1s/agent/1/ f")
	f.wantPending("f:M1")
	f.Run("seq 9 > f")
	f.wantPending("")
	f.Run("mv ../added ../f .")
	f.wantPending("added:A1 f:M2")
	f.done(f.Accept(f.ctx, nil))
	f.Run("sed -i 1s/agent/1/ f")
	f.wantPending("")
}
