package config

import (
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
)

func TestAChainNamesProvidersAndPresets(t *testing.T) {
	settings := newHome(t, nil, `{"base_url": "http://a.test/v1/", "providers": [{"name": "b", "base_url": "http://b.test"}]}`).Settings()
	var got []string
	for _, link := range Links(settings, " x:1b ,, org/y@b, claude@2026, @cf/z@b, q@deepseek") {
		got = append(got, link.Model+" "+link.Provider.BaseURL)
	}
	if want := "x:1b http://a.test/v1|org/y http://b.test|claude@2026 http://a.test/v1|@cf/z http://b.test|q https://api.deepseek.com"; strings.Join(got, "|") != want {
		t.Error(got)
	}
}

func TestANewConnectionLeavesTheOtherChainsTheirProvider(t *testing.T) {
	home := newHome(t, nil, `{"base_url": "http://a.test/v1", "model": "m", "side_model": "small"}`)
	must(t, home.SetConnection(setting.Connection{BaseURL: "http://b.test/v1", Model: "n", Preset: "ollama"}))
	settings := home.Settings()
	if settings.Model != "n" || settings.SideModel != "small@a.test" || len(settings.Providers) != 2 || settings.Providers[0].Preset != "ollama" {
		t.Errorf("%+v", settings)
	}
	if home.RemoveProvider("a.test") == nil || home.RemoveProvider("b.test") == nil {
		t.Error("a provider that is in use was removed")
	}
	must(t, home.SetRouting(setting.Routing{Model: "n"}))
	if must(t, home.RemoveProvider("a.test")); len(home.Settings().Providers) != 1 {
		t.Errorf("%+v", home.Settings())
	}
}

func TestAKeyFromTheEnvironmentGoesToItsOwnHost(t *testing.T) {
	home := newHome(t, nil, "")
	t.Setenv(keyVariable, "openai")
	t.Setenv("ANTHROPIC_API_KEY", "anthropic")
	t.Setenv("DEEPSEEK_API_KEY", "")
	must(t, home.SetProvider(setting.Provider{BaseURL: "http://keyed.test"}, new("stored")))
	check := func(address string, isDefault bool, want string) {
		if key, err := home.Key(address, isDefault); key != want || err != nil {
			t.Errorf("%s: %q, %v", address, key, err)
		}
	}
	check(defaultBaseURL, false, "openai")
	check("https://api.anthropic.com/v1", true, "anthropic")
	check("https://api.deepseek.com", true, "")
	check("http://a.test", true, "openai")
	check("http://a.test", false, "")
	check("http://keyed.test", true, "stored")
	t.Setenv(baseURLVariable, "http://keyed.test/")
	check("http://keyed.test", true, "openai")
	check(defaultBaseURL, false, "")
}

func TestInvalidSettingsAreNamedAndNotStored(t *testing.T) {
	home := newHome(t, nil, "{}")
	for cause, changed := range map[string]setting.Provider{
		"no space, comma or @":       {Name: "a@b"},
		"must be chat, responses or": {API: "soap"},
		"no preset":                  {Preset: "acme"},
		"window must be":             {Profiles: map[string]setting.Profile{"m": {Window: 8}}},
		"must not be negative":       {Profiles: map[string]setting.Profile{"m": {Prices: &setting.Prices{Output: -1}}}},
		"must be patch or replace":   {Profiles: map[string]setting.Profile{"m": {Edits: "diff"}}},
	} {
		changed.BaseURL = "http://a.test"
		if err := home.SetProvider(changed, nil); err == nil || !strings.Contains(err.Error(), cause) || contents(home.settingsFile()) != "{}" {
			t.Errorf("%s: %v", cause, err)
		}
	}
	for variable, value := range map[string]string{windowVariable: "32k", apiVariable: "grpc", effortVariable: "lots", editsVariable: "diff"} {
		t.Setenv(variable, value)
		if _, err := new(Home).Overrides(); err == nil || !strings.Contains(err.Error(), variable) || !strings.Contains(err.Error(), value) {
			t.Errorf("%s: %v", variable, err)
		}
		t.Setenv(variable, "")
	}
}

func TestAProviderMovesWithItsKeyButNeverToAnotherService(t *testing.T) {
	home := newHome(t, nil, `{"base_url": "http://a.test/v1", "model": "m, n@b.test",
		"providers": [{"name": "b.test", "base_url": "http://b.test", "profiles": {"n": {"window": 9000}}}]}`)
	must(t, home.setKey("http://b.test", new("sk-b")))
	for _, taken := range []string{"http://a.test/v1", "https://api.deepseek.com"} {
		if home.MoveProvider("http://b.test", taken) == nil {
			t.Errorf("it moved to %s", taken)
		}
	}
	must(t, home.MoveProvider("http://b.test", "http://c.test/v1/"))
	moved := Links(home.Settings(), "n@b.test")[0].Provider
	if key, _ := home.Key("http://c.test/v1", false); key != "sk-b" || moved.BaseURL != "http://c.test/v1" || moved.Profiles["n"].Window != 9000 {
		t.Errorf("got %q and %+v", key, moved)
	}
}

func TestKeysAreFoundInTheLoginShell(t *testing.T) {
	home := newHome(t, nil, `{}`)
	home.Login = func(name string) string { return map[string]string{"ANTHROPIC_API_KEY": "sk-a"}[name] }
	for _, preset := range provider.Presets() {
		if preset.KeyVariable != "" {
			t.Setenv(preset.KeyVariable, "")
		}
	}
	if found := home.PresetsWithKeys(); strings.Join(found, " ") != "anthropic" {
		t.Error(found)
	}
}
