// Package compact makes a history fit a model's context window.
// It first prunes old tool output, and then replaces older messages with a summary.
package compact

import (
	"fmt"
	"slices"

	"bottega/backend/internal/llm"
)

// Gap stands for the middle of a result that was too long.
const Gap = "\n[... cut to fit the model's context window; ask for a smaller part ...]\n"

const (
	// maxReserve is the most of a context window that is left free for the reply.
	maxReserve = 32_000
	// minRoom keeps a very small context window from causing a summary at every step.
	minRoom = 1000
	// A result of up to stubSize bytes is not worth pruning.
	stubSize = 300
	// untestedScale is a cautious scale to use until a server has reported a token count.
	untestedScale = 1.2
)

// Occasion is the reason for considering a compaction.
type Occasion int

// The occasions for a compaction.
const (
	// WhenFull leaves a history alone while it fits.
	WhenFull Occasion = iota
	// AfterOverflow shortens it, whatever the estimate says.
	AfterOverflow
	// OnDemand summarises all but the latest step.
	OnDemand
)

// Scale returns the ratio of the server's token count to our estimate, from the latest reply.
func Scale(history []llm.Message) float64 {
	for _, message := range slices.Backward(history) {
		if message.Scale > 0 {
			// A server that cuts a prompt short, or leaves cached tokens out, counts too few.
			return min(max(message.Scale, 0.8), 3)
		}
	}
	return untestedScale
}

// Room is the estimated tokens that a history may take, in a context window that also holds a prompt and a reply.
func Room(window, prompt int, history []llm.Message) int {
	usable := window - min(window/5, maxReserve)
	return max(int(float64(usable)/Scale(history))-prompt, minRoom)
}

// Summariser writes up to limit tokens about older messages.
type Summariser func(older []llm.Message, limit int) (string, error)

// History plans a compaction that fits history into room, with space to grow.
// Each compaction invalidates the provider's cache, so it frees a lot at once.
func History(history []llm.Message, room int, occasion Occasion, summarise Summariser) (llm.Compaction, error) {
	switch size := tokens(history); {
	case occasion == WhenFull && size <= room:
		return llm.Compaction{}, nil
	case occasion == AfterOverflow:
		room = min(room, max(size*2/3, minRoom))
	}
	recent := recentStart(history, room/4)
	if occasion == OnDemand {
		recent = recentStart(history, 0)
	}
	compaction := llm.Compaction{Shortened: prune(history[:recent])}
	fitStep(history, compaction.Shortened, room/2)
	pruned := compaction.Apply(history)
	if occasion != OnDemand && !compaction.IsEmpty() && tokens(pruned) <= room*2/3 {
		return compaction, nil
	}
	// As a last resort the latest step goes too, as when the model has written a huge file.
	stuck := tokens(pruned[recent:]) > room*3/4 || (occasion == AfterOverflow && !hasReply(history[:recent]))
	if stuck && hasReply(history[recentStart(history, 0):]) {
		recent = len(history)
	}
	if !hasReply(history[:recent]) {
		return compaction, nil
	}
	text, err := summarise(history[:recent], min(room/8, maxSummary))
	if err != nil {
		return llm.Compaction{}, err
	}
	compaction.Summary, compaction.Replaced = new(summaryOf(history[:recent], text, room)), recent
	for n := range recent {
		delete(compaction.Shortened, n)
	}
	return compaction, nil
}

func tokens(messages []llm.Message) int { return llm.Request{Messages: messages}.Tokens() }

func hasReply(messages []llm.Message) bool {
	return slices.ContainsFunc(messages, func(m llm.Message) bool { return m.Role == llm.Assistant })
}

// recentStart finds the latest messages that fit a budget, and at least the last step. It never separates a call from its result.
func recentStart(history []llm.Message, budget int) int {
	start, size := len(history), 0
	for n, message := range slices.Backward(history) {
		if size += message.Tokens(); size > budget && start < len(history) {
			break
		}
		// A reminder that follows results belongs to their step, since the model has yet to read them.
		if message.Role != llm.Tool && !isReminder(history, n) {
			start = n
		}
	}
	return start
}

func isReminder(history []llm.Message, n int) bool {
	return history[n].Role == llm.User && len(history[n].Keep.Requests) == 0 && n > 0 && history[n-1].Role == llm.Tool
}

// prune keeps the first words of each long result. The latest to-do list stays whole.
func prune(older []llm.Message) map[int]string {
	shortened, hasTodos := map[int]string{}, false
	for n, message := range slices.Backward(older) {
		if message.Keep.Todos != "" && !hasTodos {
			hasTodos = true
		} else if message.Role == llm.Tool && (len(message.Text) > stubSize || len(message.Images) > 0) {
			shortened[n] = fmt.Sprintf("%.40s…\n[This output was removed to make room. Make the call again if you need it.]", message.Text)
		}
	}
	return shortened
}

// fitStep cuts the results of the last step down to even shares of a budget.
func fitStep(history []llm.Message, shortened map[int]string, budget int) {
	start := recentStart(history, 0)
	if start == len(history) || tokens(history[start:]) <= budget {
		return
	}
	share := max(budget*llm.BytesPerToken/max(len(history[start].Calls), 1), stubSize)
	for n := start; n < len(history); n++ {
		if message := history[n]; message.Role == llm.Tool && len(message.Text) > share {
			shortened[n] = llm.Clip(message.Text, share, Gap)
		}
	}
}
