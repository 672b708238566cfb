package app

import (
	"bottega/backend/engine"
	"bottega/backend/event"
)

// folderAPI is what the page may call while a folder is open. Its TypeScript form is generated.
type folderAPI struct{ f *openFolder }

func (a folderAPI) Folder() event.Folder                         { return a.f.Folder() }
func (a folderAPI) WindowState() (string, error)                 { return a.f.WindowState() }
func (a folderAPI) SetWindowState(state string) error            { return a.f.SetWindowState(state) }
func (a folderAPI) Entries(dir string) ([]event.Entry, error)    { return a.f.Entries(dir) }
func (a folderAPI) Document(path string) (event.Document, error) { return a.f.Document(path) }
func (a folderAPI) FindFile(dir, name string) string             { return a.f.FindFile(dir, name) }

func (a folderAPI) NewChatID() string                             { return engine.NewChatID() }
func (a folderAPI) Chats() ([]event.Chat, error)                  { return a.f.Chats() }
func (a folderAPI) Send(chat string, message event.Message) error { return a.f.Send(chat, message) }
func (a folderAPI) Resume(chat string) error                      { return a.f.Resume(chat) }
func (a folderAPI) Stop(chat string)                              { a.f.Stop(chat) }
func (a folderAPI) DeleteChat(chat string) error                  { return a.f.DeleteChat(chat) }

func (a folderAPI) TranscriptEnd(chat string, count int) (event.Transcript, error) {
	return a.f.TranscriptEnd(chat, count)
}

func (a folderAPI) Resend(chat string, turn int, message event.Message, force bool) error {
	return a.f.Resend(a.f.ctx, chat, turn, message, force)
}

func (a folderAPI) Pending(scope event.Scope) (event.Review, error) {
	pending, err := a.f.PendingIn(a.f.ctx, scope)
	if scope == (event.Scope{}) {
		pending.Warnings = append(pending.Warnings, a.f.PendingElsewhere()...)
	}
	return pending, err
}

func (a folderAPI) Diff(path string, scope event.Scope) (event.FileDiff, error) {
	return a.f.DiffIn(a.f.ctx, path, scope)
}

func (a folderAPI) DismissLosses() error                   { return a.f.DismissLosses(a.f.ctx) }
func (a folderAPI) Undo(force bool) (event.Decided, error) { return a.f.Undo(a.f.ctx, force) }

func (a folderAPI) Accept(targets []event.Target) (event.Decided, error) {
	return a.f.Accept(a.f.ctx, targets)
}

func (a folderAPI) Reject(targets []event.Target, force bool) (event.Decided, error) {
	return a.f.Reject(a.f.ctx, targets, force)
}

func (a folderAPI) PlanRestore(chat string, turn int) (event.RestorePlan, error) {
	return a.f.PlanRestore(a.f.ctx, chat, turn)
}

func (a folderAPI) Restore(chat string, turn int, force bool) (event.Decided, error) {
	return a.f.Restore(a.f.ctx, chat, turn, force)
}

func (a folderAPI) UndoDecision(id int64, force bool) (event.Decided, error) {
	return a.f.UndoDecision(a.f.ctx, id, force)
}

func (a folderAPI) Terminals() []event.Terminal                { return a.f.Terminals() }
func (a folderAPI) TerminalInput(id string, data []byte) error { return a.f.TerminalInput(id, data) }
func (a folderAPI) StopTerminal(id string) error               { return a.f.StopTerminal(id) }
func (a folderAPI) RestartTerminal(id string) error            { return a.f.RestartTerminal(id) }
func (a folderAPI) BackgroundTerminal(id string) error         { return a.f.BackgroundTerminal(id) }
func (a folderAPI) CloseTerminal(id string) error              { return a.f.CloseTerminal(id) }
func (a folderAPI) LastOutput(id string) (string, error)       { return a.f.LastOutput(id) }

func (a folderAPI) OpenTerminal(cols, rows int) (event.Terminal, error) {
	return a.f.OpenTerminal(cols, rows)
}

func (a folderAPI) ResizeTerminal(id string, cols, rows int) error {
	return a.f.ResizeTerminal(id, cols, rows)
}

func (a folderAPI) TerminalOutput(id string, from int64) (event.TerminalOutput, error) {
	return a.f.TerminalOutput(a.f.ctx, id, from)
}
