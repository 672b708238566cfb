package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/catalog"
	"bottega/backend/internal/llm/transport"
)

// defaultModels are the current mid-priced models, by preset. A test checks them against the catalogue.
var defaultModels = map[string]string{
	OpenAI: "gpt-6.2-sol", anthropicPreset: "claude-sonnet-5-5", "gemini": "gemini-pro-latest",
	openRouter: "anthropic/claude-sonnet-5.5", "deepseek": "deepseek-v4-pro",
}

var (
	// notForChat matches the models that endpoints list beside those that an agent can use.
	notForChat = regexp.MustCompile(`(?i)embed|rerank|moderation|whisper|transcribe|realtime|dall-e|imagen|\b(tts|audio|image|sora|veo)\b`)
	// usualEfforts are offered for a model of which the catalogue knows nothing.
	usualEfforts = []string{"low", "medium", "high"}
)

// Offers describes the models that a provider lists, from that one answer and the catalogue. The models in
// inUse come first, and are there even when the provider fails. override is as for Model.
func (c *Catalog) Offers(ctx context.Context, p setting.Provider, key string, inUse []string, override setting.Profile) ([]event.ModelOffer, error) {
	endpoint := transport.Endpoint(Endpoint(p, key))
	var list struct{ Data []json.RawMessage }
	call := endpoint.Begin("")
	err := call.End(ctx, call.Fetch(ctx, endpoint.Base()+"/models", nil, &list)).Err
	var offers []event.ModelOffer
	for _, name := range inUse {
		m, found := c.Model(p, key, name, override).(model), findings{}
		if err == nil { // a local server tells more when it is asked about one model
			found = m.findings(ctx)
		}
		offer, _ := m.offer(found)
		offers = append(offers, offer)
	}
	for _, data := range list.Data {
		var entry listed
		_ = json.Unmarshal(data, &entry) // a member of an odd type is left empty
		if entry.ID == "" || notForChat.MatchString(entry.ID) || slices.ContainsFunc(offers, func(o event.ModelOffer) bool { return o.Model == entry.ID }) {
			continue
		}
		var q modelQuery
		if q.readListed(entry); !isHosted(presetOf(p).ID) {
			q.Preset = cmp.Or(owners[entry.OwnedBy], q.Preset)
		}
		if offer, retired := c.Model(p, key, entry.ID, override).(model).offer(q.findings); !retired {
			offers = append(offers, offer)
		}
	}
	slices.SortFunc(offers[len(inUse):], func(a, b event.ModelOffer) int { return cmp.Compare(a.Model, b.Model) })
	return offers, err
}

func (m model) offer(found findings) (offer event.ModelOffer, retired bool) {
	published := m.published(found)
	profile := m.profile(found, published)
	offer = event.ModelOffer{Model: m.name, Prices: profile.Prices, Effort: profile.Effort, Efforts: effortsOf(published)}
	if cmp.Or(m.override.Window, found.Window, published.Window) > 0 { // the default is only a guess
		offer.Window = profile.Window
	}
	return offer, profile.Retires != "" && profile.Retires <= time.Now().Format(time.DateOnly)
}

func effortsOf(published catalog.Model) []string {
	if published.ID == "" {
		return usualEfforts
	}
	return published.Efforts
}
