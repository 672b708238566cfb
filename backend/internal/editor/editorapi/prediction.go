package editorapi

// PredictionPlace is where the user has just edited a revision of an open document.
type PredictionPlace struct {
	Path     string `json:"path"`
	Revision int    `json:"revision"`
	// Line and Column count from 1, columns in UTF-16 units.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Open are the files that have tabs, those that were last on screen first.
	Open []string `json:"open,omitempty"`
}

// SuggestedEdit puts Text in the place of Old, which starts at Line and Column.
type SuggestedEdit struct {
	// ID is for dismissing a repeat. A model's suggestion has none.
	ID     int    `json:"id,omitempty"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Old    string `json:"old"`
	Text   string `json:"text"`
}

// Predicted is the answer to an edit.
type Predicted struct {
	Suggestion *SuggestedEdit `json:"suggestion,omitempty"`
	// Asked is set when the model was asked. If the model is failing, Problem says why.
	Asked   bool   `json:"asked,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// PredictionExchange is a request for a suggestion and its response, as they went over the wire.
type PredictionExchange struct {
	Request      string `json:"request"`
	Response     string `json:"response"`
	Milliseconds int64  `json:"milliseconds"`
}
