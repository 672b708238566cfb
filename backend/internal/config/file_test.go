package config

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tailscale/hujson"

	"bottega/backend/internal/config/setting"
)

func TestTheSchemaIsCurrent(t *testing.T) {
	if made, err := DescribeSettings(); err != nil || !bytes.Equal(made, settingsSchema) {
		t.Errorf("run `make generate` (%v)", err)
	}
}

func TestANewFileHasCommentsAndFitsItsSchema(t *testing.T) {
	home := newHome(t, nil, "")
	must(t, os.Remove(home.SettingsPath()))
	must(t, home.SetConnection(setting.Connection{BaseURL: "http://a.test/v1", Model: "m"}))
	must(t, home.SetTheme(setting.DarkTheme))
	text := contents(home.settingsFile())
	for line := range strings.Lines(string(firstSettings)) {
		if comment := strings.TrimSpace(line); strings.HasPrefix(comment, "//") && !strings.Contains(text, comment) {
			t.Errorf("%s is missing from %s", comment, text)
		}
	}
	if got := home.Settings(); got.Theme != setting.DarkTheme || got.Faults != nil {
		t.Errorf("%+v", got)
	}

	var settings map[string]any
	standard, err := hujson.Standardize([]byte(text))
	must(t, err)
	must(t, json.Unmarshal(standard, &settings))
	beside, err := os.ReadFile(filepath.Join(home.settingsDir, settings["$schema"].(string)))
	must(t, err)
	var schema jsonschema.Schema
	must(t, json.Unmarshal(beside, &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	must(t, resolved.Validate(settings))
	if settings["theme"] = "blue"; resolved.Validate(settings) == nil {
		t.Error("the schema allows a blue theme")
	}
}

func TestEachErrorHasItsLine(t *testing.T) {
	const providers = "\"providers\": [\n{\"name\": \"a\", \"base_url\": \"http://a.test\"},\n{\n\"name\": \"b\",\n"
	for _, c := range []struct {
		text      string
		line      int
		cause     string
		isWarning bool
	}{
		{"{\n\"model\": \"m\"\n\"theme\": \"dark\"}", 3, "a comma may be missing", false},
		{"{\n\"model\": \"C:\\models\"}", 2, `write each \ as \\`, false},
		{"{\n\"model\": \"m\",\n", 2, "not valid JSON", false},
		{"{\n// caf\xe9\n}", 2, "save the file as UTF-8", false},
		{"\n[]", 2, "must be an object", false},
		{"{\n/* a\nb */\n\"spending_cap\": \"2\"}", 4, "spending_cap must be a number, not text", false},
		{"{\r\n// theme\r\n\"theme\": \"blue\"}", 3, "system, dark or light", false},
		{"{\n\n\"spending_cap\": -1}", 3, "negative", false},
		{"{\n\n\"version\": 2}", 3, "newer version", false},
		{"{" + providers + "\"base_url\": \"nowhere\"}]}", 5, "not a web address", false},
		{"{" + providers + "\"base_url\": \"http://b.test\",\n\"api\": \"rest\"}]}", 6, "chat, responses or messages", false},
		{"{" + providers + "\"base_url\": \"http://b.test\",\n\"profiles\": {\n\"x\": {\"window\": 9000},\n\"y\": {\n\"window\": 1}}}]}", 9, "window must be", false},
		{"{" + providers + "\"base_url\": \"http://b.test\",\n\"idle_seconds\": 1.5}]}", 6, "a whole number, not 1.5", false},
		{"{\"embedding\": {\n\"model\": \"m\",\n\"base_url\": \"x\"}}", 3, "not a web address", false},
		{"{\n\"thme\": \"dark\"}", 2, `did you mean "theme"`, true},
		{"{" + providers + "\"base_url\": \"http://b.test\",\n\"colour\": 1}]}", 6, `"colour" is an unknown setting`, true},
		{"{\"theme\": \"dark\",\n\"theme\": \"light\"}", 2, "appears twice", true},
		{"{\n\"base_url\": \"localhost\"}", 2, "not a web address", true},
	} {
		home := newHome(t, nil, c.text)
		got := home.Settings()
		if len(got.Faults) != 1 || got.Faults[0].Line != c.line || !strings.Contains(got.Faults[0].Message, c.cause) || (got.Problem == "") != c.isWarning {
			t.Errorf("%q: %+v, %q", c.text, got.Faults, got.Problem)
		}
		if err := home.SetApprove(setting.ApproveAsk); !c.isWarning && (err == nil || err.Error() != got.Problem || contents(home.settingsFile()) != c.text) {
			t.Errorf("%q: saving gave %v, and left %q", c.text, err, contents(home.settingsFile()))
		}
	}
}

func TestTheLastGoodSettingsOutliveAnError(t *testing.T) {
	home := newHome(t, nil, `{"approve": "ask"}`)
	home.Settings()
	must(t, os.WriteFile(home.SettingsPath(), []byte(`{"approve": "ask",,}`), 0o600))
	if got := home.Settings(); got.Approve != setting.ApproveAsk || got.Problem == "" {
		t.Errorf("%+v", got)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "// é\n{\n\"model\": \"m\", // mine\n}\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), "\ufeff" + text, string(wide)} {
		if got := newHome(t, nil, saved).Settings(); got.Model != "m" || got.Faults != nil {
			t.Errorf("%q: %+v", saved, got)
		}
	}
	if got := newHome(t, nil, "// nothing yet").Settings(); got.Faults != nil {
		t.Errorf("only a comment: %+v", got.Faults)
	}
}

func TestSavingKeepsTheCommentsInsideWhatItChanges(t *testing.T) {
	home := newHome(t, nil, `{
	"theme": "light",
	"providers": [
		// at the office
		{
			"name": "office",
			"base_url": "http://office.test", // needs the VPN
			"idle_seconds": 5,
		},
		// at home
		{"name": "home", "base_url": "http://home.test"},
		// going
		{"name": "old", "base_url": "http://old.test"},
	],
	"theme": "light",
}`)
	must(t, home.SetProvider(setting.Provider{Name: "office", BaseURL: "http://office.test", API: setting.ChatAPI}, nil))
	must(t, home.RemoveProvider("old"))
	must(t, home.SetTheme(setting.DarkTheme))
	text, got := contents(home.settingsFile()), home.Settings()
	for _, kept := range []string{"// at the office", "// needs the VPN", "// at home", `"$schema"`} {
		if !strings.Contains(text, kept) {
			t.Errorf("%s is missing from %s", kept, text)
		}
	}
	if office := ProviderAt(got, "http://office.test"); len(got.Providers) != 3 || office.API != setting.ChatAPI || office.IdleSeconds != 0 || got.Theme != setting.DarkTheme {
		t.Errorf("%+v from %s", got, text)
	}
}

func TestSavingChangesOnlyWhatWasChanged(t *testing.T) {
	home := newHome(t, nil, `{
	"providers": [
		{
			"name": "office",
			"base_url": "http://office.test/v1/", // with its slash
			"idle_seconds": 0, // the default
			"team": "core",
			"profiles": {"big": {"window": 9000, "note": "measured"}},
		},
		// by its address
		{"name": "lab.test", "base_url": "http://lab.test", "rack": 4},
	],
	"mcp_servers": {
		"db": {"command": "db", "args": [], "disabled": false, "autoApprove": ["query"]},
		// the manual
		"docs": {"command": "docs", "owner": "me" /* ask first */},
	},
	"web": {"browser_visible": false, "later": 1, "Search": "brave"},
	"embedding": {
		// nothing yet
	},
}`)
	profiles := map[string]setting.Profile{"big": {Window: 8000}}
	must(t, home.SetProvider(setting.Provider{Name: "office", BaseURL: "http://office.test/v1", Profiles: profiles}, nil))
	must(t, home.MoveProvider("http://lab.test", "http://lab2.test"))
	must(t, home.SetMcpServer("docs", "manual", &setting.McpDefinition{Command: "man"}))
	must(t, home.SetWeb(setting.WebChange{Settings: setting.WebSettings{ImageModel: "painter"}}))
	must(t, home.SetEmbedding(setting.Embedding{Off: true}))
	must(t, home.SetRouting(setting.Routing{SideModel: "small"}))
	text := strings.Join(strings.Fields(contents(home.settingsFile())), " ")
	for _, kept := range []string{
		`"http://office.test/v1/", // with its slash "idle_seconds": 0, // the default "team": "core"`,
		`"window": 8000, "note": "measured"`, `// by its address {"name": "lab2.test", "base_url": "http://lab2.test", "rack": 4}`,
		`"db": {"command": "db", "args": [], "disabled": false, "autoApprove": ["query"]}`,
		`// the manual "manual": {"command": "man", "owner": "me" /* ask first */`,
		`"browser_visible": false, "later": 1`, `"image_model": "painter"`, "// nothing yet", `"off": true`, `"side_model": "small"`,
	} {
		if !strings.Contains(text, kept) {
			t.Errorf("%s is missing from %s", kept, text)
		}
	}
	if strings.Contains(text, `"docs"`) || strings.Contains(text, "brave") || strings.Contains(text, "spending_cap") {
		t.Errorf("what was removed stayed, or an untouched member was written: %s", text)
	}
}

func TestTheFrameComesBackWithinBounds(t *testing.T) {
	home := newHome(t, nil, "")
	must(t, home.ChangeFrame(func(frame *setting.Frame) { frame.Width, frame.Maximised = 1000, true }))
	must(t, home.ChangeFrame(func(frame *setting.Frame) { frame.Zoom = 9000 }))
	if got := home.Frame(); got != (setting.Frame{Width: 1000, Height: 900, Maximised: true, Zoom: 200}) {
		t.Errorf("%+v", got)
	}
	const newer = `{"version": 2, "zoom": 150}`
	must(t, os.WriteFile(string(home.frameFile()), []byte(newer), 0o600))
	if home.Frame().Zoom != 100 || home.ChangeFrame(func(*setting.Frame) {}) == nil || contents(home.frameFile()) != newer {
		t.Error("a newer version's file was used")
	}
}
