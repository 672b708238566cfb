package lspapi

// CodeAction is a quick fix or a refactoring that a server offers.
type CodeAction struct {
	Title string `json:"title"`
	// Kind is the protocol's, such as "quickfix" or "refactor.extract".
	Kind string `json:"kind"`
}

// FileEdit is what a rename or a code action does to one file.
type FileEdit struct {
	Path string `json:"path"`
	// Before is the text in which the Changes have their ranges. They are in order.
	Before  string       `json:"before"`
	Changes []TextChange `json:"changes"`
	Create  bool         `json:"create,omitempty"`
}

// Signature is that of the call around the cursor, split at the parameter that is being typed.
type Signature struct {
	Before    string `json:"before"`
	Parameter string `json:"parameter"`
	After     string `json:"after"`
	// Docs is Markdown.
	Docs string `json:"docs,omitempty"`
	// It is the Number-th of Count overloads.
	Number int `json:"number"`
	Count  int `json:"count"`
}

// CodeSymbol is something that a file declares.
type CodeSymbol struct {
	Name string `json:"name"`
	// Kind is one of those of a Completion.
	Kind string `json:"kind"`
	// Qualified is the name after those of the symbols that hold it, such as "Cart.add".
	Qualified string `json:"qualified"`
	Path      string `json:"path"`
	// At is where its name starts. Range is its whole declaration, where the server gives that.
	At    Position  `json:"at"`
	Range TextRange `json:"range"`
	// Depth counts the symbols of an outline that hold it.
	Depth int `json:"depth"`
}
