package engine

import (
	"fmt"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

var longRequest = strings.Repeat("Please mend the cart. ", 5)

func (r *rig) title() string {
	chats, err := r.Chats()
	r.must(err)
	return chats[0].Title
}

func TestATitleComesInTheWindowAloneAndNeverReplacesAName(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.model.AnswerSideCalls(modeltest.Say("\"Mend the cart.\"\nHope that helps!"))
	r.turn(longRequest)
	r.waitFor(func(event.Event) bool { return r.title() == "Mend the cart" })
	r.expect(fmt.Sprint(r.RenameChat(r.chat, " ")), "empty")
	r.must(r.RenameChat(r.chat, "My\nname"))
	r.must(r.Resend(t.Context(), r.chat, 1, event.Message{Text: "Other words"}, false))
	r.ending()
	r.expect(r.title(), "My name")

	r.Workspace, r.chat = r.openAgain(Options{Purpose: ForRun, OnEvent: r.collect}), NewChatID()
	r.turn(longRequest)
	if r.chats.Close(); len(r.model.SideCalls()) != 1 {
		t.Errorf("%d calls for titles", len(r.model.SideCalls()))
	}
}

func TestChatsAreFoundByContentAndExported(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("echo '```'").And(addFile("a.txt")), modeltest.Say("İİ The ÉCLAIR is 100% baked."))
	r.turn("Bake something")
	baked := r.chat
	r.chat = NewChatID()
	r.turn("Bake nothing")
	for query, want := range map[string]int{"bake": 2, "éclair SOMETHING": 1, "%": 1, "éclair nothing": 0, "_": 0} {
		found, err := r.SearchChats(query)
		if err != nil || len(found) != want || want == 1 && (found[0].ID != baked || !strings.Contains(found[0].Excerpt, "ÉCLAIR")) {
			t.Errorf("%q found %+v, %v", query, found, err)
		}
	}
	text, err := r.ChatMarkdown(baked)
	r.must(err)
	r.expect(text, "# Bake something\n\n## You\n\nBake something", "````\n$ echo '```'\n```\n````", "- `a.txt` (added, +1 −0)", "100% baked.\n")
}
