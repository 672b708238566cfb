package event

// LocalServer is a model server that was found running on this computer.
type LocalServer struct {
	Name    string   `json:"name"`
	BaseURL string   `json:"base_url"`
	Models  []string `json:"models,omitempty"`
	// Preset is the ID of the preset for this kind of server, if the kind is known.
	Preset string `json:"preset,omitempty"`
	// NeedsKey is set when the server would not list its models without a key.
	NeedsKey bool `json:"needs_key,omitempty"`
}

// LocalLibrary is the open models that Bottega can run itself.
type LocalLibrary struct {
	// Installed tells whether llama-server, which runs them, was found.
	Installed bool         `json:"installed"`
	Folder    string       `json:"folder"`
	Models    []LocalModel `json:"models,omitempty"`
}

// LocalState is the download or run state of a local model.
type LocalState string

// The states of a local model.
const (
	LocalAbsent      LocalState = "absent" // a paused download too, with Received above zero
	LocalDownloading LocalState = "downloading"
	LocalReady       LocalState = "ready"
	LocalStarting    LocalState = "starting"
	LocalRunning     LocalState = "running"
)

// LocalModel is one model of the library.
type LocalModel struct {
	// ID is the name of its file without .gguf, and the name under which it is served.
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	Summary string     `json:"summary,omitempty"`
	State   LocalState `json:"state"`
	// Page is the model's page on the hub. A file of the user's own has none.
	Page     string `json:"page,omitempty"`
	Size     int64  `json:"size"`
	Received int64  `json:"received,omitempty"`
	// BaseURL is set while the model runs.
	BaseURL string `json:"base_url,omitempty"`
	// Problem says why the last download or run failed, and Log is the end of the server's output.
	Problem string `json:"problem,omitempty"`
	Log     string `json:"log,omitempty"`
}
