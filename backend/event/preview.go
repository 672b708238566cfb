package event

// PreviewSize is the room that the preview gives its page, in CSS pixels.
type PreviewSize struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Density is the number of screen pixels per CSS pixel.
	Density float64 `json:"density"`
}

// PreviewBox is a part of the page's viewport, in CSS pixels. One with no size is a point.
type PreviewBox struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// PreviewUpdate holds what has changed since an earlier one.
type PreviewUpdate struct {
	// Serial is what to pass for the next.
	Serial int           `json:"serial"`
	Frame  *PreviewFrame `json:"frame,omitempty"`
	State  *PreviewState `json:"state,omitempty"`
	// Copied is text that the user has just copied in the page.
	Copied string `json:"copied,omitempty"`
}

// PreviewFrame is a picture of the viewport, with that one's size in CSS pixels.
type PreviewFrame struct {
	JPEG   []byte  `json:"jpeg"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// PreviewFailure is why a page cannot be shown.
type PreviewFailure string

// The ways in which a page fails.
const (
	PreviewEnded       PreviewFailure = "ended" // its browser is not running
	PreviewUnreachable PreviewFailure = "unreachable"
	PreviewCrashed     PreviewFailure = "crashed"
	PreviewHung        PreviewFailure = "hung"
)

// PreviewState is all that the preview shows around its page.
type PreviewState struct {
	Address string         `json:"address,omitempty"`
	Failure PreviewFailure `json:"failure,omitempty"`
	Loading bool           `json:"loading,omitempty"`
	Back    bool           `json:"back,omitempty"`
	Forward bool           `json:"forward,omitempty"`
	// Popup is set while this tab is a popup over another.
	Popup bool `json:"popup,omitempty"`
	// Controlled is set while the browser takes the user's input.
	Controlled bool `json:"controlled,omitempty"`
	// Errors are the page's console errors and failed requests.
	Errors []string `json:"errors,omitempty"`
	// Blocked names the sites that the page was not allowed to reach.
	Blocked []string `json:"blocked,omitempty"`
	// Notice says what the page has asked for and cannot have.
	Notice string         `json:"notice,omitempty"`
	Cursor string         `json:"cursor,omitempty"`
	Dialog *PreviewDialog `json:"dialog,omitempty"`
	List   *PreviewList   `json:"list,omitempty"`
}

// PreviewDialog is an alert, a confirm, a prompt or a beforeunload.
type PreviewDialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Answer  string `json:"answer"`
}

// PreviewList is the open list of a <select>, which the browser leaves out of its frames.
type PreviewList struct {
	Box     PreviewBox      `json:"box"`
	Options []PreviewOption `json:"options,omitempty"`
}

// PreviewOption is one that can be chosen.
type PreviewOption struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Selected bool   `json:"selected,omitempty"`
}

// PreviewInputKind says what the user did.
type PreviewInputKind string

// The kinds of input. Those of the mouse and the keys have the DevTools protocol's names.
const (
	PreviewMouseMoved    PreviewInputKind = "mouseMoved"
	PreviewMousePressed  PreviewInputKind = "mousePressed"
	PreviewMouseReleased PreviewInputKind = "mouseReleased"
	PreviewMouseWheel    PreviewInputKind = "mouseWheel"
	PreviewKeyDown       PreviewInputKind = "keyDown"
	PreviewKeyUp         PreviewInputKind = "keyUp"
	PreviewCompose       PreviewInputKind = "compose" // an input method's unfinished Text
	PreviewInsert        PreviewInputKind = "insert"
	PreviewPaste         PreviewInputKind = "paste"
	PreviewChoose        PreviewInputKind = "choose" // the option at Index, or none for -1
	PreviewAccept        PreviewInputKind = "accept" // the dialog, with Text for a prompt
	PreviewDismiss       PreviewInputKind = "dismiss"
)

// PreviewInput is one thing that the user did in the page.
type PreviewInput struct {
	Kind   PreviewInputKind `json:"kind"`
	X      float64          `json:"x,omitempty"`
	Y      float64          `json:"y,omitempty"`
	DeltaX float64          `json:"delta_x,omitempty"`
	DeltaY float64          `json:"delta_y,omitempty"`
	// Button is left, middle or right, and Buttons has a bit for each that is down, as in the DOM.
	Button  string `json:"button,omitempty"`
	Buttons int    `json:"buttons,omitempty"`
	Clicks  int    `json:"clicks,omitempty"`
	// Modifiers adds up 1 for Alt, 2 for Control, 4 for Meta and 8 for Shift.
	Modifiers int    `json:"modifiers,omitempty"`
	Key       string `json:"key,omitempty"`
	Code      string `json:"code,omitempty"`
	KeyCode   int    `json:"key_code,omitempty"`
	// Command is the editing command that the key stands for, such as selectAll.
	Command string `json:"command,omitempty"`
	Text    string `json:"text,omitempty"`
	Index   int    `json:"index,omitempty"`
}

// PreviewMove is one of the preview's buttons.
type PreviewMove string

// The ways to leave a page without an address.
const (
	PreviewBack       PreviewMove = "back"
	PreviewForward    PreviewMove = "forward"
	PreviewReload     PreviewMove = "reload"
	PreviewClosePopup PreviewMove = "close_popup"
)

// PreviewTarget is the element that a click would pick.
type PreviewTarget struct {
	Box   PreviewBox `json:"box"`
	Label string     `json:"label"`
}
