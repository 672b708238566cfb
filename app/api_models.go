package app

import (
	"errors"
	"os"

	"bottega/backend/engine"
	"bottega/backend/event"
)

func (a windowAPI) Presets() []event.Preset                { return engine.Presets() }
func (a windowAPI) RemoveProvider(name string) error       { return a.w.home.RemoveProvider(name) }
func (a windowAPI) SetRouting(routing event.Routing) error { return a.w.home.SetRouting(routing) }
func (a windowAPI) ModelFacts() ([]event.ModelFacts, error) {
	return a.w.home.ModelFacts(a.w.context())
}

func (a windowAPI) SetConnection(connection event.Connection) error {
	return a.w.home.SetConnection(connection)
}

func (a windowAPI) SetProvider(change event.ProviderChange) error {
	return a.w.home.SetProvider(change.Provider, change.Key)
}

func (a windowAPI) MoveProvider(from, to string) error { return a.w.home.MoveProvider(from, to) }
func (a windowAPI) PresetsWithKeys() []string          { return a.w.home.PresetsWithKeys() }

func (a windowAPI) ModelOffers(provider string) (event.ModelOffers, error) {
	return a.w.home.ModelOffers(a.w.context(), provider)
}

func (a folderAPI) ChatModels(chat string) (event.ChatModels, error) { return a.f.ChatModels(chat) }

func (a folderAPI) SetChatModel(chat string, choice event.ModelChoice) error {
	return a.f.SetChatModel(chat, choice)
}

func (a windowAPI) Models(connection event.Connection) ([]string, error) {
	return a.w.home.Models(a.w.context(), connection)
}

func (a windowAPI) TestConnection(connection event.Connection) (event.ModelFacts, error) {
	return a.w.home.TestConnection(a.w.context(), connection)
}

func (a windowAPI) ChooseTraceFile(chat string) (string, error) {
	return a.chooseExport("Export Model Calls", "bottega-trace-"+chat+".json")
}

func (a folderAPI) Compact(chat string) error                         { return a.f.Compact(chat) }
func (a folderAPI) Spending(chat string) (event.Spending, error)      { return a.f.Spending(chat) }
func (a folderAPI) ModelCalls(chat string) ([]event.ModelCall, error) { return a.f.ModelCalls(chat) }

func (a folderAPI) ModelCall(chat string, id int) (event.ModelCall, error) {
	return a.f.ModelCall(chat, id)
}

func (a folderAPI) ExportTrace(chat, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(a.f.ExportTrace(chat, file), file.Close())
}
