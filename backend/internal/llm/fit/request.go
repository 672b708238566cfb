package fit

import (
	"cmp"
	"slices"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
)

const (
	noVision     = "[The image was left out, because this model does not support images.]"
	refusedImage = "[An image was left out, because the provider rejected the request that contained it.]"
)

// Request is a request as one model can take it, for an Adapter to write.
type Request struct {
	Options
	System string
	Tools  []llm.ToolSpec
	// Steps are the history. Each has a reply, except at the start, and then all that came before the next reply.
	Steps [][]llm.Message

	api           setting.API
	author        string
	refused, sent Extra
	// images are those being sent, oldest first. seen counts the first ones, which the server has accepted before.
	images  []llm.ImageRef
	seen    int
	renamed renamings
	memo    *memo
}

// Use reports whether an extra may go into the request, and notes that it did.
func (r *Request) Use(wanted Extra) bool {
	if r.refused&wanted != 0 {
		return false
	}
	r.sent |= wanted
	return true
}

func (m Model) fit(request llm.Request, changes changes) *Request {
	api := cmp.Or(changes.api, m.API)
	r := &Request{
		Options: m.Options, System: request.System, Tools: request.Tools,
		api: api, author: m.Name + " " + string(api), refused: changes.refused, memo: memoOf(request),
	}
	if changes.maxOutput > 0 {
		r.MaxOutput = min(r.MaxOutput, changes.maxOutput)
	}
	if m.Blind {
		r.refused |= anyImages
	}
	if m.Quirks.PlainSchemas {
		r.Tools, r.renamed = plainSchemas(request.Tools)
	}
	history := append(r.memo.scratch[:0], request.Messages...)
	r.memo.scratch = history
	r.omit(history, changes.omitted)
	r.renamed.apply(history)
	r.fitIDs(history, m.Quirks.ShortIDs || !r.Use(longIDs))
	alternate := api == setting.ChatAPI && (m.Quirks.Alternate || !r.Use(freeRoles))
	for len(history) > 0 {
		end := 1
		for end < len(history) && history[end].Role != llm.Assistant {
			end++
		}
		step := history[:end:end]
		if api != setting.MessagesAPI {
			step = imagesAfterResults(step)
		}
		if alternate {
			step = alternating(step)
		}
		r.Steps, history = append(r.Steps, step), history[end:]
	}
	return r
}

// omit takes out of a history other models' private data, and what this model's server has refused, now or earlier.
func (r *Request) omit(history []llm.Message, now llm.Omitted) {
	gone, stale, answered := map[llm.ImageRef]bool{}, false, false
	note := func(omitted llm.Omitted, back int) {
		stale = stale || omitted.Reasoning
		for _, image := range omitted.Images {
			gone[llm.ImageRef{Back: back + image.Back, Index: image.Index}] = true
		}
	}
	note(now, 0)
	for back := 1; back <= len(history); back++ {
		message := &history[len(history)-back]
		own := message.Author == r.author
		if hasReplay(message) && (!own || stale || !r.Use(replayedData)) {
			message.Replay, message.Calls = nil, slices.Clone(message.Calls)
			for n := range message.Calls {
				message.Calls[n].Replay = nil
			}
		}
		if own && message.Omitted != nil {
			note(*message.Omitted, back)
		}
		if len(message.Images) > 0 {
			if r.omitImages(message, back, gone); answered {
				r.seen += len(message.Images)
			}
		}
		answered = answered || own
	}
	slices.Reverse(r.images)
}

func (r *Request) omitImages(message *llm.Message, back int, gone map[llm.ImageRef]bool) {
	if r.refused&anyImages != 0 {
		message.Text, message.Images = message.Text+"\n"+noVision, nil
		return
	}
	message.Images = slices.Clone(message.Images)
	for n := len(message.Images) - 1; n >= 0; n-- {
		if image := (llm.ImageRef{Back: back, Index: n}); gone[image] {
			message.Text, message.Images = message.Text+"\n"+refusedImage, slices.Delete(message.Images, n, n+1)
		} else {
			r.images, r.sent = append(r.images, image), r.sent|anyImages
		}
	}
}

func hasReplay(message *llm.Message) bool {
	return len(message.Replay) > 0 || slices.ContainsFunc(message.Calls, func(call llm.Call) bool { return len(call.Replay) > 0 })
}
