package engine

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/web/webtest"
	"bottega/internal/modeltest"
)

func webFetch(address string) modeltest.Reply {
	return modeltest.Use("WebFetch", modeltest.Args{"url": address})
}

func (r *rig) playWeb(handler http.HandlerFunc) *webtest.Web {
	network := webtest.Start(r.t, map[string]string{"docs.test": "203.0.113.1", "wiki.test": "10.0.0.5"}, handler)
	r.network.Store(&network.Network)
	return network
}

// asked waits for the chat's next question, and checks it.
func (r *rig) asked(parts ...string) int {
	r.t.Helper()
	item := r.callIs(event.CallWaiting)
	question := item.Tool.Approval
	r.expect(fmt.Sprint(question.Reason, " ", question.Subject, " ", question.Detail, " ", question.Always), parts...)
	return item.ID
}

func TestAFetchAsksAboutEachHostAndAddress(t *testing.T) {
	r := newRig(t, event.ApproveAuto, webFetch("http://docs.test/moved"), webFetch("http://docs.test/long"))
	network := r.playWeb(func(w http.ResponseWriter, q *http.Request) {
		if q.URL.Path == "/moved" {
			http.Redirect(w, q, "http://wiki.test/plans", http.StatusFound)
		}
		for n := range 6000 {
			fmt.Fprintf(w, "Line %d.\n", n)
		}
	})
	r.must(r.SetMode(r.chat, event.AskMode))
	r.send("Read it.")
	r.must(r.AllowAlways(r.chat, r.asked("fetches a page from docs.test", "http://docs.test/moved", "{host docs.test}")))
	r.must(r.Answer(r.chat, r.asked("follows a redirect to wiki.test", "http://wiki.test/plans"), true, ""))
	r.must(r.Answer(r.chat, r.asked("wiki.test:80, on a private network", "10.0.0.5", "{private_host wiki.test:80}"), false, "not that one"))
	r.callIs(event.CallDenied)
	r.ending()
	results := r.model.Last().Results()
	r.expect(results[0], "Error: the page redirects to http://wiki.test/plans", "not that one")
	r.expect(results[1], "<web_content", "Line 0.")
	if _, dialled := network.Seen(); strings.Contains(dialled, "10.0.0.5") {
		t.Error("dialled", dialled)
	}

	rest := regexp.MustCompile(`Line (\d+)\.\n</web_content>\n.* offset (\d+): (.*)`).FindStringSubmatch(results[1])
	r.Workspace = r.openAgain(Options{Purpose: ForRun, OnEvent: r.collect})
	r.playWeb(http.NotFound)
	r.model.Add(modeltest.Use("Read", modeltest.Args{"path": rest[3], "offset": rest[2], "limit": 1}).And(webFetch("wiki.test")))
	r.turn("Go on.")
	last, _ := strconv.Atoi(rest[1])
	r.expect(r.model.Last().Results()[2], fmt.Sprintf("Line %d.", last+1))
	r.expect(r.model.Last().Results()[3], "Error: ", "nobody is available", "wiki.test")
}

func TestTheSearchServiceFollowsTheSettingsAndItsKeyStaysOurs(t *testing.T) {
	t.Setenv("BOTTEGA_TAVILY_KEY", "tvly-0123456789")
	t.Setenv("BOTTEGA_SEARXNG_URL", "")
	r := newSerialRig(t, event.ApproveAll, modeltest.Shell("echo key=$BOTTEGA_TAVILY_KEY."), modeltest.Use("WebSearch", modeltest.Args{"search_term": "tides"}))
	for _, c := range []struct {
		change event.WebChange
		want   string
	}{
		{event.WebChange{}, "Tavily"},
		{event.WebChange{BraveKey: new("brave-0123456789")}, "Brave Search"},
		{event.WebChange{Settings: event.WebSettings{SearxngURL: "http://searx.test/search?q=a"}}, "SearXNG http://searx.test <nil>"},
		{event.WebChange{Settings: event.WebSettings{Search: event.ModelSearch}}, "none of your models"},
		{event.WebChange{Settings: event.WebSettings{Search: event.BraveSearch}, BraveKey: new("")}, "it has no key"},
	} {
		r.must(r.home.SetWeb(c.change))
		service, err := r.home.core.SearchService()
		r.expect(fmt.Sprint(service.Name, " ", service.BaseURL, " ", err), c.want)
	}
	r.expect(fmt.Sprint(r.home.SetWeb(event.WebChange{Settings: event.WebSettings{SearxngURL: "searx"}})), "searxng_url must be")
	r.must(r.home.SetWeb(event.WebChange{}))
	r.must(os.Setenv("BOTTEGA_TAVILY_KEY", "")) // the terminals have taken the environment already
	r.turn("Search.")
	r.expect(r.model.Last().Results()[0], "key=.")
	r.expect(r.model.Last().Results()[1], "Error: no search service", "BOTTEGA_SEARXNG_URL")
	r.expect(r.model.Last().From("user"), "Web search: not set up")
}

func TestAnImageGoesToReviewAndReplacesNothing(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	draw := func(filename string) modeltest.Reply {
		return modeltest.Use("GenerateImage", modeltest.Args{"description": "A black dot, on black", "filename": filename})
	}
	r := newRig(t, event.ApproveAll, draw("logo.png").And(draw("")).And(draw("photo.jpg")).And(draw("notes.txt")))
	r.write("logo.png", "mine")
	r.model.SetPage("/v1/images/generations", fmt.Sprintf(`{"data": [{"b64_json": %q}]}`, base64.StdEncoding.EncodeToString(picture.Bytes())))
	r.turn("Draw.")
	r.expect(strings.Join(r.model.Last().Results(), "\n"), "as logo-2.png, since logo.png exists", "assets/a-black-dot-on-black.png", "as photo.png", "cannot be saved as .txt")
	if r.content("logo.png") != "mine" || r.content("logo-2.png") != picture.String() {
		t.Error("the files do not hold what they should")
	}
	r.expect(fmt.Sprint(r.items()[1].Tool.View), "data:image/png;base64,", "logo-2.png 0 added")

	r.playWeb(func(w http.ResponseWriter, q *http.Request) {
		_, _ = w.Write(map[string][]byte{"/dot": picture.Bytes()}[q.URL.Path])
	})
	for _, c := range []struct{ mode, path, want string }{{"agent", "dot", "as far.png"}, {"agent", "none", "not an image"}, {"plan", "dot", "Plan mode is read-only"}} {
		r.must(r.SetMode(r.chat, event.Mode(c.mode)))
		r.model.SetPage("/v1/images/generations", `{"data": [{"url": "http://docs.test/`+c.path+`"}]}`)
		r.model.Add(draw("far"))
		r.turn("Again.")
		results := r.model.Last().Results()
		r.expect(results[len(results)-1], c.want)
	}
}
