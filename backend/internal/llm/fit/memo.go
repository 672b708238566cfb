package fit

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"bottega/backend/internal/llm"
)

// memo holds a conversation's last encoded request. The next request extends it, so only the new steps are encoded.
type memo struct {
	frame frame
	lead  [][]byte
	steps []writtenStep
	// scratch and usedIDs are reused by the next request, so that a long history creates little garbage at each step.
	scratch []llm.Message
	usedIDs map[string]bool
}

// frame is all that the bytes of a step depend on besides its messages.
type frame struct {
	author  string
	system  string
	quirks  Quirks
	refused Extra
	tools   []llm.ToolSpec
}

type writtenStep struct {
	messages []llm.Message
	marked   bool
	items    [][]byte
}

func memoOf(request llm.Request) *memo {
	if request.Memo == nil {
		request.Memo = &llm.Memo{}
	}
	if request.Memo.Value == nil {
		request.Memo.Value = &memo{usedIDs: map[string]bool{}}
	}
	return request.Memo.Value.(*memo)
}

// Items writes the list of messages: the system prompt as lead writes it, if lead is set, and then the output of write for each step, separated by commas.
// The last two steps get cache marks.
// A mark looks back only 20 blocks, which one step can exceed, so one mark goes where the last request ended.
func (r *Request) Items(lead func() any, write func(step []llm.Message, marked bool) []any) [][]byte {
	m := r.memo
	if now := (frame{r.author, r.System, r.Quirks, r.refused, r.Tools}); !reflect.DeepEqual(m.frame, now) {
		m.frame, m.lead, m.steps = now, nil, nil
		if lead != nil && r.System != "" {
			m.lead = listed([]any{lead()})
		}
	}
	m.steps = append(m.steps[:min(len(m.steps), len(r.Steps))], make([]writtenStep, max(len(r.Steps)-len(m.steps), 0))...)
	items := append(make([][]byte, 0, len(m.scratch)+3), m.lead...)
	for n, step := range r.Steps {
		marked := r.sent&CacheMarks != 0 && n >= len(r.Steps)-2
		if written := &m.steps[n]; written.marked != marked || !slices.EqualFunc(written.messages, step, sameMessage) {
			*written = writtenStep{slices.Clone(step), marked, listed(write(step, marked))}
		}
		items = append(items, m.steps[n].items...)
	}
	if len(items) > 0 {
		items[0] = items[0][len(","):]
	}
	return items
}

func listed(values []any) (items [][]byte) {
	for _, value := range values {
		items = append(items, append([]byte(","), Quote(value)...))
	}
	return items
}

// sameMessage is quick on a message that has not changed, whose texts lie at the same addresses.
func sameMessage(a, b llm.Message) bool {
	return a.Role == b.Role && a.Text == b.Text && a.CallID == b.CallID && sameReplay(a.Replay, b.Replay) &&
		slices.EqualFunc(a.Images, b.Images, func(a, b llm.Image) bool { return a.MediaType == b.MediaType && bytes.Equal(a.Data, b.Data) }) &&
		slices.EqualFunc(a.Calls, b.Calls, func(a, b llm.Call) bool {
			return a.ID == b.ID && a.Name == b.Name && a.Arguments == b.Arguments && sameReplay(a.Replay, b.Replay)
		})
}

func sameReplay(a, b llm.Replay) bool {
	return len(a)+len(b) == 0 || maps.EqualFunc(a, b, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
}
