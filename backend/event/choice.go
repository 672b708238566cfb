package event

// ModelChoice is a model that a chat asks first, before those of the agent's chain.
type ModelChoice struct {
	// Provider and Model are empty when the chat follows the settings.
	Provider string `json:"provider"`
	Model    string `json:"model"`
	// Effort is for the chat's first model, in place of its profile's.
	Effort string `json:"effort,omitempty"`
	// Agent names a hosted agent that answers in place of Bottega's own. Model and Effort, if set, are then among those that it offers.
	Agent string `json:"agent,omitempty"`
}

// ChatModels are the models that a chat uses, and where others can be found.
type ChatModels struct {
	Choice ModelChoice `json:"choice"`
	// Chain is the first model, and then its fallbacks.
	Chain     []ModelChoice `json:"chain,omitempty"`
	Providers []string      `json:"providers,omitempty"`
	// Hosted is set when Choice names an agent.
	Hosted *ChatAgent `json:"hosted,omitempty"`
}

// ModelOffers are the models of one provider.
type ModelOffers struct {
	Models []ModelOffer `json:"models,omitempty"`
	// Problem says why the provider could not list its models. Those in a chain are offered all the same.
	Problem string `json:"problem,omitempty"`
}

// ModelOffer is a model that can be chosen. An absent field is unknown.
type ModelOffer struct {
	Model  string  `json:"model"`
	Window int     `json:"window,omitempty"`
	Prices *Prices `json:"prices,omitempty"`
	// Efforts are those that it may be asked for. A model that does not reason has none.
	Efforts []string `json:"efforts,omitempty"`
	// Effort is that of its profile.
	Effort string `json:"effort,omitempty"`
}
