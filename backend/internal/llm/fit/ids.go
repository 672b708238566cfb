package fit

import (
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
)

const (
	// shortID is the one length that Mistral takes, and maxID the most that OpenAI does.
	shortID = 9
	maxID   = 40
)

// fitIDs gives a call and its result a new id if the old one is duplicated or could be rejected.
// The new id depends only on the earlier history, so that caches hit.
func (r *Request) fitIDs(history []llm.Message, short bool) {
	used := r.memo.usedIDs
	clear(used)
	var changed map[string]string
	for at := range history {
		message := &history[at]
		if id, ok := changed[message.CallID]; ok {
			message.CallID = id
		}
		if message.Role != llm.Assistant {
			continue
		}
		changed = nil
		// A server may hide data in an id of its own, and the Responses API gets its items back as they came.
		own := message.Author == r.author
		replayed := r.api == setting.ResponsesAPI && len(message.Replay) > 0
		for n, call := range message.Calls {
			id := call.ID
			for !replayed && (used[id] || short && !isShort(id) || !own && !isPortable(id)) {
				sum := sha256.Sum256([]byte(id))
				id = base32.StdEncoding.EncodeToString(sum[:])[:shortID]
			}
			if used[id] = true; id == call.ID {
				continue
			}
			if changed == nil {
				changed, message.Calls = map[string]string{}, slices.Clone(message.Calls)
			}
			changed[call.ID], message.Calls[n].ID = id, id
		}
	}
}

func isShort(id string) bool {
	return len(id) == shortID && isPortable(id) && !strings.ContainsAny(id, "_-")
}

func isPortable(id string) bool {
	return id != "" && len(id) <= maxID && !strings.ContainsFunc(id, func(r rune) bool { return r != '-' && !isWordCharacter(r) })
}

func isWordCharacter(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
