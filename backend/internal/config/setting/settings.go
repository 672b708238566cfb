package setting

// Approve says which calls run without asking.
type Approve string

// The levels of approval, from the most careful.
const (
	ApproveAsk  Approve = "ask"
	ApproveAuto Approve = "auto"
	ApproveAll  Approve = "all"
)

// Theme is the window's colour scheme.
type Theme string

// The themes.
const (
	SystemTheme Theme = "system"
	DarkTheme   Theme = "dark"
	LightTheme  Theme = "light"
)

// KeyPlace is where an API key is kept.
type KeyPlace string

// The places for a key.
const (
	NoKey          KeyPlace = "none"
	KeyInKeychain  KeyPlace = "keychain"
	KeyInFile      KeyPlace = "file"
	KeyEnvironment KeyPlace = "environment"
)

// Settings are the settings in force. They never hold a key.
type Settings struct {
	// BaseURL and Key are the default provider's, which is the first of Providers.
	BaseURL   string     `json:"base_url"`
	Key       KeyPlace   `json:"key"`
	KeyFile   string     `json:"key_file"`
	Providers []Provider `json:"providers,omitempty"`
	// Model is the agent's chain. These are as in Routing.
	Model        string  `json:"model"`
	ExploreModel string  `json:"explore_model"`
	SideModel    string  `json:"side_model"`
	SpendingCap  float64 `json:"spending_cap"`
	// DefaultAgent is the hosted agent that answers new chats, if one does.
	DefaultAgent string `json:"default_agent,omitempty"`

	Theme   Theme   `json:"theme"`
	Approve Approve `json:"approve"`
	// TraceWrites is whether the agent's commands are to run under a write trace.
	TraceWrites bool `json:"trace_writes"`
	// OnSave is what a file's language server does to it when the editor saves it.
	OnSave     OnSave     `json:"on_save"`
	Prediction Prediction `json:"prediction,omitzero"`
	// Overrides are the environment variables that replace a setting.
	Overrides []string `json:"overrides,omitempty"`
	// Problem says why the settings file could not be read. The last good settings, or the defaults, are then in force.
	Problem string `json:"problem,omitempty"`
	// File is the path of settings.json, which need not exist. Faults are Problem, or else the warnings.
	File   string          `json:"file,omitempty"`
	Faults []SettingsFault `json:"faults,omitempty"`
}

// OnSave is what is done to a file before it is saved.
type OnSave struct {
	OrganizeImports bool `json:"organize_imports,omitempty" jsonschema:"Organizes the file's imports."`
	Format          bool `json:"format,omitempty" jsonschema:"Formats the file."`
}

// SettingsFault is an error in the settings file. Line counts from 1, and is absent when no line is responsible.
type SettingsFault struct {
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Frame is how the window was left. Width and Height are those from before it was maximised.
type Frame struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
	// Zoom is in percent.
	Zoom int `json:"zoom"`
}

// Connection is what the user enters to reach a model.
type Connection struct {
	BaseURL string `json:"base_url"`
	Model   string `json:"model"`
	// Preset names the kind of server, where the address does not tell.
	Preset string `json:"preset,omitempty"`
	// Corrects is the base URL of a stored provider that moves to BaseURL, with its key and profiles.
	Corrects string `json:"corrects,omitempty"`
	// Key is absent to keep the stored one, and empty to use none.
	Key *string `json:"key,omitempty"`
}
