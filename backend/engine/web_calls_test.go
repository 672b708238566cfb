package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/store"
	"bottega/internal/modeltest"
)

func TestToolsKeepTheFirstDayAndALaterOneComesAsAnUpdate(t *testing.T) {
	t.Setenv("BOTTEGA_SEARXNG_URL", "http://searxng.test") // which is never called
	r := newSerialRig(t, event.ApproveAll)
	r.turn("Hello.")
	today := time.Now().Format("Monday 2006-01-02")
	first := r.model.Last().Body
	if !strings.Contains(first, today) { // midnight has just passed
		today = time.Now().AddDate(0, 0, -1).Format("Monday 2006-01-02")
	}
	r.expect(first, "Today's date is "+today)

	turn := store.Turn{Chat: r.chat, Number: 1}
	history, err := r.core.Shared.Store.Messages(turn)
	r.must(err)
	opening, past := history[0], "Monday 2001-01-01"
	opening.Text, opening.Keep.Setting = strings.ReplaceAll(opening.Text, today, past), strings.ReplaceAll(opening.Keep.Setting, today, past)
	r.must(r.core.Shared.Store.Begin(turn, store.Opening{Message: opening, Item: r.items()[0]}))
	r.turn("Again.")
	r.expect(r.model.Last().Body, "Today's date is "+past)
	if told := r.model.Last().From("user"); strings.Count(told, "\nDate: ") != 2 {
		t.Errorf("the new date is missing from:\n%s", told)
	}
}

func TestImagesAndAProvidersSearchesAreTracedAndBilled(t *testing.T) {
	t.Setenv("BOTTEGA_SEARXNG_URL", "")
	r := newSerialRig(t, event.ApproveAll,
		modeltest.Use("WebSearch", modeltest.Args{"search_term": "tides"}).And(modeltest.Use("GenerateImage", modeltest.Args{"description": "A dot"})))
	priced := map[string]event.Profile{modeltest.Name: {Prices: &event.Prices{Input: 1e6}}}
	r.must(r.home.core.Config.SetProvider(event.Provider{Name: "ours", BaseURL: r.model.URL, Preset: "anthropic", API: event.ChatAPI, Profiles: priced}, nil))
	r.must(r.home.SetWeb(event.WebChange{Settings: event.WebSettings{Search: event.ModelSearch}}))
	r.model.SetPage("/v1/messages", `{"content": [{"text": "At six.", "citations": [{"url": "https://a.test"}]}],
		"usage": {"input_tokens": 4, "cache_read_input_tokens": 3, "output_tokens": 2}}`)
	r.turn("Search, and draw.")

	search, err := r.ModelCall(r.chat, 2)
	r.must(err)
	listed, _ := json.Marshal(search)
	r.expect(string(listed), `"turn":1,"purpose":"search"`, `"api":"messages"`, `"input_tokens":7,"cache_read_tokens":3`, `"cost":7`, "tides", `"text":"At six."`)
	image, err := r.ModelCall(r.chat, 3)
	r.must(err)
	r.expect(fmt.Sprint(image.Purpose, " ", image.Model, " ", string(image.Request), image.Error), "image gpt-image-", `"prompt":"A dot"`, "does not recognise this model")
}
