package acp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/event"
)

// The option categories that Bottega's controls set.
const (
	modeOption   = "mode"
	modelOption  = "model"
	effortOption = "thought_level"
)

// modeNames are what agents call our modes.
var modeNames = map[event.Mode][]string{
	event.PlanMode:  {"plan", "architect"},
	event.AskMode:   {"ask", "read-only"},
	event.DebugMode: {"debug"},
}

// carefulModes are those in which agents ask before they run a command that changes something.
var carefulModes = []string{"default", "read-only"}

// option is a choice that a session offers.
type option struct {
	id, category, value string
	values              []event.Option
	// method and field set one that the agent gave in the protocol's older form.
	method, field string
}

func (o option) first(wanted ...string) string {
	for _, value := range wanted {
		if slices.ContainsFunc(o.values, func(offered event.Option) bool { return offered.ID == value }) {
			return value
		}
	}
	return ""
}

// controlsMode also holds for Codex's second option, which turns planning on.
func (o option) controlsMode() bool {
	return o.category == modeOption || o.category == "collaboration_mode"
}

type options []option

// opened is the answer to a request that opens a session or sets an option.
type opened struct {
	SessionID     string
	ConfigOptions []sdk.SessionConfigOption
	Modes         *sdk.SessionModeState
	Models        *struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name string }
	}
}

func (o opened) options() (all options) {
	if o.Modes != nil {
		modes := option{id: modeOption, category: modeOption, value: string(o.Modes.CurrentModeId), method: sdk.AgentMethodSessionSetMode, field: "modeId"}
		for _, mode := range o.Modes.AvailableModes {
			modes.values = append(modes.values, event.Option{ID: string(mode.Id), Label: mode.Name})
		}
		all = append(all, modes)
	}
	if o.Models != nil {
		models := option{id: modelOption, category: modelOption, value: o.Models.CurrentModelID, method: "session/set_model", field: "modelId"}
		for _, model := range o.Models.AvailableModels {
			models.values = append(models.values, event.Option{ID: model.ModelID, Label: model.Name})
		}
		all = append(all, models)
	}
	all.replace(o.ConfigOptions)
	return all
}

// replace takes a session's whole list. An option in the older form stays unless the list has its category.
func (all *options) replace(given []sdk.SessionConfigOption) {
	var fresh options
	for _, one := range given {
		if one.Select == nil || one.Select.Category == nil {
			continue
		}
		o := option{id: string(one.Select.Id), category: string(*one.Select.Category), value: string(one.Select.CurrentValue)}
		var values []sdk.SessionConfigSelectOption
		if flat := one.Select.Options.Ungrouped; flat != nil {
			values = *flat
		} else if groups := one.Select.Options.Grouped; groups != nil {
			for _, group := range *groups {
				values = append(values, group.Options...)
			}
		}
		for _, value := range values {
			o.values = append(o.values, event.Option{ID: string(value.Value), Label: value.Name})
		}
		fresh = append(fresh, o)
	}
	for _, old := range *all {
		if old.method != "" && fresh.valuesOf(old.category) == nil {
			fresh = append(fresh, old)
		}
	}
	*all = fresh
}

func (all options) of(category string) option {
	if at := slices.IndexFunc(all, func(o option) bool { return o.category == category }); at >= 0 {
		return all[at]
	}
	return option{}
}

func (all options) valuesOf(category string) []event.Option { return all.of(category).values }

func (all options) note(id, value string) {
	if at := slices.IndexFunc(all, func(o option) bool { return o.id == id }); at >= 0 {
		all[at].value = value
	}
}

func (all options) noteMode(value string) { all.note(all.of(modeOption).id, value) }

func (all options) current() map[string]string {
	values := map[string]string{}
	for _, o := range all {
		values[o.id] = o.value
	}
	return values
}

// modes returns Bottega's modes that the agent supports.
func (all options) modes() []event.Mode {
	modes := []event.Mode{event.AgentMode}
	for _, mode := range []event.Mode{event.PlanMode, event.DebugMode, event.AskMode} {
		if slices.ContainsFunc(all, func(o option) bool { return o.controlsMode() && o.first(modeNames[mode]...) != "" }) {
			modes = append(modes, mode)
		}
	}
	return modes
}

func checkMode(title string, offered []event.Mode, mode event.Mode) error {
	if len(offered) > 0 && !slices.Contains(offered, mode) {
		return fmt.Errorf("%s has no %s mode; choose another", title, mode.Title())
	}
	return nil
}

// steer applies the user's choices to the session, and restores the agent's defaults where there is no choice. careful
// means that the user wants to be asked before commands.
func (s *session) steer(ctx context.Context, choice event.ModelChoice, mode event.Mode, careful bool) error {
	if err := checkMode(s.launch.Title, s.options.modes(), mode); err != nil {
		return err
	}
	if s.options.of(modelOption).first(choice.Model) != choice.Model {
		return fmt.Errorf("%s does not offer the model %q; choose another", s.launch.Title, choice.Model)
	}
	modes := modeNames[mode]
	if mode.ReadOnly() {
		modes = append(slices.Clip(modes), "read-only")
	} else if careful {
		modes = append(slices.Clip(modes), carefulModes...)
	}
	// The model comes first, since it decides which efforts there are.
	err := s.set(ctx, s.options.of(modelOption), choice.Model)
	if err == nil {
		err = s.set(ctx, s.options.of(effortOption), choice.Effort)
	}
	for _, o := range slices.Clone(s.options) {
		if err == nil && o.controlsMode() {
			err = s.set(ctx, o, modes...)
		}
	}
	return err
}

// set gives an option the first of some values that it offers, or else its default.
func (s *session) set(ctx context.Context, o option, wanted ...string) error {
	value := cmp.Or(o.first(wanted...), o.first(s.state.Defaults[o.id]))
	if value == "" || value == o.value {
		return nil
	}
	params := map[string]string{"sessionId": s.state.ID, cmp.Or(o.field, "value"): value}
	if o.method == "" {
		params["configId"] = o.id
	}
	var answer opened
	if err := s.call(ctx, cmp.Or(o.method, sdk.AgentMethodSessionSetConfigOption), params, &answer); err != nil {
		return err
	}
	if s.options.note(o.id, value); answer.ConfigOptions != nil {
		s.options.replace(answer.ConfigOptions)
	}
	return nil
}
