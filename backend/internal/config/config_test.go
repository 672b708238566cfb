package config

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/config/setting"
	"bottega/internal/testkit"
)

// memoryKeychain is unavailable when nil.
type memoryKeychain map[string]string

func (k memoryKeychain) get(account string) (string, error) { return k[account], nil }
func (k memoryKeychain) remove(account string) error        { delete(k, account); return nil }
func (k memoryKeychain) set(account, secret string) error {
	if k == nil {
		return errors.New("no keychain")
	}
	k[account] = secret
	return nil
}

func newHome(t *testing.T, chain memoryKeychain, settings string) *Home {
	t.Helper()
	for _, name := range variables {
		t.Setenv(name, "")
	}
	dir := t.TempDir()
	home := &Home{settingsDir: dir, dataDir: dir, keychain: chain}
	must(t, os.WriteFile(string(home.settingsFile()), []byte(settings), 0o600))
	return home
}

var must = testkit.Must

func contents(file jsonfile.File) string {
	data, _ := os.ReadFile(string(file))
	return string(data)
}

func TestSavingKeepsCommentsAndUnknownMembers(t *testing.T) {
	home := newHome(t, nil, "\ufeff{\r\n // mine\r\n \"model\": \"m\",\r\n \"later\": 1,\r\n}\r\n// the end")
	must(t, home.SetTheme(setting.DarkTheme))
	if got := home.Settings(); got.Model != "m" || got.Theme != setting.DarkTheme || got.Problem != "" {
		t.Errorf("%+v", got)
	}
	for _, kept := range []string{"// mine", `"later"`, "// the end", `"version"`} {
		if !strings.Contains(contents(home.settingsFile()), kept) {
			t.Errorf("%s is missing from %s", kept, contents(home.settingsFile()))
		}
	}
}

func TestAnInvalidFileIsNamedAndNeverOverwritten(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n\"model\": \"m\"\n\"theme\": 1}": "line 3",
		"{\n// c\n\"model\": 5}":             "line 3",
		`{"version": 2}`:                     "newer version",
	} {
		home := newHome(t, nil, text)
		if problem := home.Settings().Problem; !strings.Contains(problem, cause) || !strings.Contains(problem, "settings.json") {
			t.Errorf("%q: %q", text, problem)
		}
		if home.SetTheme(setting.DarkTheme) == nil || contents(home.settingsFile()) != text {
			t.Errorf("%q was overwritten", text)
		}
	}
}

func TestKeysGoToTheKeychainOrAPrivateFile(t *testing.T) {
	for place, chain := range map[setting.KeyPlace]memoryKeychain{setting.KeyInKeychain: {}, setting.KeyInFile: nil} {
		home := newHome(t, chain, "")
		must(t, home.SetConnection(setting.Connection{BaseURL: " http://a.test/v1/chat/completions/ ", Model: "m", Key: new(" sk-1\n")}))
		must(t, home.SetConnection(setting.Connection{BaseURL: "http://a.test/v1", Model: "n"}))
		key, err := home.Key("http://a.test/v1", true)
		if err != nil || key != "sk-1" || home.Settings().Key != place {
			t.Errorf("%s: %q, %v, %+v", place, key, err, home.Settings())
		}
		info, err := os.Stat(string(home.keyFile()))
		must(t, err)
		if inFile := strings.Contains(contents(home.keyFile()), "sk-1"); inFile != (place == setting.KeyInFile) || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: mode %v, %s", place, info.Mode(), contents(home.keyFile()))
		}
		if other, _ := home.Key("http://b.test/v1", false); other != "" {
			t.Errorf("%s: another endpoint got the key", place)
		}
		must(t, home.SetConnection(setting.Connection{BaseURL: "http://a.test/v1", Model: "n", Key: new("")}))
		if home.Settings().Key != setting.NoKey || len(chain) > 0 {
			t.Errorf("%s: the key was not removed", place)
		}
	}
}

func TestTheEnvironmentOverridesTheFile(t *testing.T) {
	home := newHome(t, nil, `{"model": "file", "base_url": "http://file.test"}`)
	t.Setenv(modelVariable, "env")
	if got := home.Settings(); got.Model != "env" || got.BaseURL != "http://file.test" || !slices.Equal(got.Overrides, []string{modelVariable}) {
		t.Errorf("%+v", got)
	}
}

func TestRecentFolders(t *testing.T) {
	home := newHome(t, nil, "")
	for _, folder := range []string{"/a", "/b", "/c", "/a"} {
		must(t, home.SetOpen(folder))
	}
	must(t, home.Forget("/b"))
	if folders, open, err := home.Recent(); err != nil || open != "/a" || !slices.Equal(folders, []string{"/a", "/c"}) {
		t.Errorf("%v, %q, %v", folders, open, err)
	}
}
