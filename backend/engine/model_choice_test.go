package engine

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// connect stores the rig's server as the default provider, in place of the variables.
func (r *rig) connect(baseURL, chain string) {
	for _, name := range []string{"OPENAI_BASE_URL", "OPENAI_API_KEY", "BOTTEGA_MODEL"} {
		r.setenv(name, "")
	}
	r.must(r.home.SetConnection(event.Connection{BaseURL: baseURL, Model: chain, Key: new(modeltest.Key)}))
}

func TestAChatsOwnModelKeepsTheFallbacksAndLeavesOtherChatsAlone(t *testing.T) {
	r := newChainRig(t, modeltest.Say("From the fallback."))
	r.connect(r.model.URL, "cheap, strong")
	office := modeltest.Start(t, modeltest.Say("From the office."), modeltest.Fail(http.StatusUnauthorized, "no"))
	r.must(r.home.SetProvider(event.Provider{Name: "office", BaseURL: office.URL}, new(modeltest.Key)))
	r.must(r.SetChatModel(r.chat, event.ModelChoice{Provider: "office", Model: "big", Effort: "high"}))
	r.turn("One.")
	r.expect(office.Last().Body, `"model":"big"`, `"reasoning_effort":"high"`)
	r.turn("Two.")
	if r.modelsCalled() != "cheap" || strings.Contains(r.model.Last().Body, "reasoning_effort") || r.home.Settings().Model != "cheap, strong" {
		t.Errorf("called %q, with the chain %q", r.modelsCalled(), r.home.Settings().Model)
	}
	for chat, want := range map[string]int{r.chat: 3, NewChatID(): 2} {
		if models, err := r.ChatModels(chat); err != nil || len(models.Chain) != want || len(models.Providers) != 2 {
			t.Errorf("got %+v, %v", models, err)
		}
	}

	r.must(r.home.RemoveProvider("office"))
	r.expect(fmt.Sprint(r.Send(r.chat, event.Message{Text: "Three."})), "office, which is not one of your providers")
	r.expect(fmt.Sprint(r.SetChatModel(r.chat, event.ModelChoice{Effort: "extreme"})), "the effort must be")
}

func TestOffersHaveWhatIsKnownOfEachUsableModel(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.model.SetPage("/v1/models", `{"data": [{"id": "text-embedding-3"}, {"id": "old", "retires_at": "2020-01-01T00:00:00Z"}, {"id": "claude-sonnet-5-5"},
		{"id": "a", "context_length": 16000, "pricing": {"prompt": "0.000001", "completion": "0.000002"}}]}`)
	name := r.home.Settings().Providers[0].Name
	offers, err := r.home.ModelOffers(t.Context(), name)
	if r.must(err); len(offers.Models) != 3 {
		t.Fatalf("got %+v", offers)
	}
	r.expect(asJSON(offers), `[{"model":"scripted","efforts"`, `{"model":"a","window":16000,"prices":{"input":1,"output":2}`, `{"model":"claude-sonnet-5-5","window":1000000,"prices"`)

	r.connect(r.model.URL, "mine")
	r.must(r.home.SetConnection(event.Connection{BaseURL: r.model.URL, Model: "mine", Key: new("sk-wrong-0123456789")}))
	offers, _ = r.home.ModelOffers(t.Context(), name)
	r.expect(asJSON(offers), `"model":"mine"`, "did not accept the API key")
}

func TestTestConnectionTriesEveryEntryAndRejectsAnUnknownProvider(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("ready"), modeltest.Fail(http.StatusNotFound, "no such model"), modeltest.Say("ready"))
	r.model.SetPage("/v1/models", `{"data": [{"id": "qwen@q4"}]}`)
	_, err := r.home.TestConnection(t.Context(), event.Connection{BaseURL: r.model.URL, Model: "a, b, c@antropic, qwen@q4"})
	r.expect(fmt.Sprint(err), "b: ", "no such model", `there is no provider named "antropic"`)
	if r.modelsCalled() != "a b qwen@q4" {
		t.Errorf("called %q", r.modelsCalled())
	}
}

func TestCorrectingABaseURLKeepsTheKeyAndLeavesNothingBehind(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("ready"))
	typo := r.model.URL + "1"
	r.connect(typo, "m")
	corrected := event.Connection{BaseURL: r.model.URL, Model: "m", Corrects: typo}
	_, err := r.home.TestConnection(t.Context(), corrected)
	r.must(err)
	r.must(r.home.SetConnection(corrected))
	r.turn("Hello.")
	if left, _ := r.home.core.Config.Key(typo, false); left != "" || len(r.home.Settings().Providers) != 1 {
		t.Errorf("left the key %q, and %+v", left, r.home.Settings().Providers)
	}
}
