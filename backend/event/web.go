package event

// Reach is where a site's address lies. The zero value is the public internet.
type Reach string

// The places other than the public internet.
const (
	LoopbackReach  Reach = "loopback"
	PrivateReach   Reach = "private"
	LinkLocalReach Reach = "link-local"
	// UnknownReach is that of a name which only a proxy can look up.
	UnknownReach Reach = "unknown"
)

// Site is what the user approves when a call reaches the web: a public host, or one port of another.
type Site struct {
	// Host is in lower case and ASCII.
	Host  string `json:"host"`
	Reach Reach  `json:"reach,omitempty"`
	// Port is set with Reach, and Addresses too if Host is a name that was looked up.
	Port      string `json:"port,omitempty"`
	Addresses string `json:"addresses,omitempty"`
	// Sandboxed is set for a port of the sandbox's own loopback, which is not the machine's.
	Sandboxed bool `json:"sandboxed,omitempty"`
}

// WebLink is a page that a call found or showed.
type WebLink struct {
	URL     string `json:"url"`
	Title   string `json:"title,omitempty"`
	Snippet string `json:"snippet,omitempty"`
}

// The purposes of the model calls that WebSearch and GenerateImage make.
const (
	SearchCall CallPurpose = "search"
	ImageCall  CallPurpose = "image"
)
