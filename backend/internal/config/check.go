package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
)

const (
	minWindow      = 512
	maxWindow      = 100_000_000
	maxIdleSeconds = 86_400
)

var (
	themes      = []setting.Theme{setting.SystemTheme, setting.DarkTheme, setting.LightTheme}
	levels      = []setting.Approve{setting.ApproveAsk, setting.ApproveAuto, setting.ApproveAll}
	apis        = []setting.API{setting.ChatAPI, setting.ResponsesAPI, setting.MessagesAPI}
	editFormats = []setting.EditFormat{setting.PatchEdits, setting.ReplaceEdits}
	efforts     = provider.Efforts
)

// oneOf allows an empty value, which stands for the default.
func oneOf[T ~string](name string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := fmt.Sprint(allowed[:len(allowed)-1])
	return fmt.Errorf("%s must be %s or %s, not %q", name, strings.ReplaceAll(strings.Trim(names, "[]"), " ", ", "), allowed[len(allowed)-1], value)
}

func checkAPI(name string, api setting.API) error {
	return oneOf(name, api, apis...)
}

func checkEdits(name string, edits setting.EditFormat) error {
	return oneOf(name, edits, editFormats...)
}

func checkEffort(name, effort string) error {
	return oneOf(name, effort, efforts...)
}

func checkWindow(name string, window int) error {
	if window < minWindow || window > maxWindow {
		return fmt.Errorf("%s must be a whole number of tokens from %d to %d", name, minWindow, maxWindow)
	}
	return nil
}

// Tidy normalises the providers' addresses for comparison.
func (s *storedSettings) Tidy() {
	for n, p := range s.Providers {
		s.Providers[n].BaseURL = tidied(p.BaseURL)
	}
}

// check also normalises the addresses.
func (s *storedSettings) check() error {
	s.Tidy()
	if s.SpendingCap < 0 {
		return jsonfile.At("/spending_cap", errors.New("spending_cap must not be negative"))
	}
	for n := range s.Providers {
		p := &s.Providers[n]
		if err := checkProvider(p, s.Providers[:n]); err != nil {
			return jsonfile.At("/providers/"+strconv.Itoa(n), fmt.Errorf("provider %q: %w", p.Name, err))
		}
	}
	return cmp.Or(
		jsonfile.At("/theme", oneOf("theme", s.Theme, themes...)),
		jsonfile.At("/approve", oneOf("approve", s.Approve, levels...)),
		jsonfile.At("/embedding", s.Embedding.check()),
		jsonfile.At("/language_servers", s.LanguageServers.check()),
		jsonfile.At("/mcp_servers", s.McpServers.check()),
		jsonfile.At("/agents", s.Agents.check()),
		jsonfile.At("/prediction", checkPrediction(s.Prediction)),
		jsonfile.At("/web", s.Web.check()),
	)
}

func checkProvider(p *setting.Provider, earlier []setting.Provider) error {
	if _, err := TidyBaseURL(p.BaseURL); err != nil {
		return err
	}
	switch {
	case p.Name == "" || strings.ContainsAny(p.Name, "@, \t"):
		return errors.New("it needs a name with no space, comma or @")
	case slices.ContainsFunc(earlier, func(other setting.Provider) bool { return other.Name == p.Name || other.BaseURL == p.BaseURL }):
		return errors.New("another provider has the same name or base URL")
	case p.Key != "":
		return errors.New("API keys are not stored in this file; enter the key in Settings")
	case p.Preset != "" && provider.PresetNamed(p.Preset).ID == "":
		return fmt.Errorf("there is no preset %q", p.Preset)
	case p.IdleSeconds < 0 || p.IdleSeconds > maxIdleSeconds:
		return fmt.Errorf("idle_seconds must be from 1 to %d", maxIdleSeconds)
	}
	for name, value := range p.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("the header %q needs a name with no space or colon, and a value of one line", name)
		}
	}
	for model, profile := range p.Profiles {
		if err := checkProfile(profile); err != nil {
			return fmt.Errorf("model %q: %w", model, err)
		}
	}
	return checkAPI("api", p.API)
}

func checkProfile(profile setting.Profile) error {
	if p := profile.Prices; p != nil && min(p.Input, p.Output, *cmp.Or(p.CacheRead, &p.Input), *cmp.Or(p.CacheWrite, &p.Input)) < 0 {
		return errors.New("a price must not be negative")
	}
	if profile.MaxOutput < 0 || profile.MaxOutput > maxWindow {
		return fmt.Errorf("max_output must be a whole number of tokens from 1 to %d", maxWindow)
	}
	return cmp.Or(checkWindow("window", cmp.Or(profile.Window, minWindow)), checkEffort("effort", profile.Effort), checkEdits("edits", profile.Edits))
}

// Overrides are what the environment says of every model, and of the default provider's API.
type Overrides struct {
	Profile setting.Profile
	API     setting.API
}

// Overrides reads and checks them.
func (h *Home) Overrides() (Overrides, error) {
	o := Overrides{
		Profile: setting.Profile{Effort: h.environment(effortVariable), Edits: setting.EditFormat(h.environment(editsVariable))},
		API:     setting.API(h.environment(apiVariable)),
	}
	if window := h.environment(windowVariable); window != "" {
		o.Profile.Window, _ = strconv.Atoi(window) // anything but a number is then out of range
		if err := checkWindow(windowVariable, o.Profile.Window); err != nil {
			return o, fmt.Errorf("%w, not %q", err, window)
		}
	}
	return o, cmp.Or(checkAPI(apiVariable, o.API), checkEffort(effortVariable, o.Profile.Effort), checkEdits(editsVariable, o.Profile.Edits))
}
