// Package fim asks a server to fill in the middle of a text, or to continue a prompt as it is.
package fim

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// File is a piece of context.
type File struct {
	Name string `json:"filename"`
	Text string `json:"text"`
}

// Gap is a place in a file.
type Gap struct {
	Path           string
	Context        []File
	Prefix, Suffix string
	// OneLine ends the reply with the line.
	OneLine bool
}

// Reply is what the model wrote. Cut is set if it ran into the limit.
type Reply struct {
	Text string
	Cut  bool
}

const maxFillTokens = 128

// Server is one model at one endpoint. It is safe for concurrent use.
type Server struct {
	Endpoint transport.Endpoint
	Format   setting.PredictionFormat
	Model    string
	// raw is set once Ollama has reported that the model has no template for a suffix.
	raw atomic.Bool
}

type object = map[string]any

// root is the server's address without the prefix of one API.
func (s *Server) root() string {
	return strings.TrimSuffix(strings.TrimSuffix(s.Endpoint.Base(), "/v1"), "/beta")
}

// Fill asks for the text of a gap. Servers that run the model themselves are asked to stream,
// since llama.cpp otherwise works on for up to a second after a request has been cancelled.
func (s *Server) Fill(ctx context.Context, gap Gap) (Reply, *llm.Exchange) {
	gap = gap.defused()
	stop := []string{"\n\n"}
	if gap.OneLine {
		stop = []string{"\n"}
	}
	hosted := object{"model": s.Model, "prompt": gap.commentedPrefix(), "suffix": gap.Suffix, "max_tokens": maxFillTokens, "temperature": 0, "stop": stop}
	switch s.Format {
	case setting.LlamaCppFill:
		return s.post(ctx, s.root()+"/infill", object{
			"model": s.Model, "input_prefix": gap.Prefix, "input_suffix": gap.Suffix, "input_extra": gap.Context,
			"n_predict": maxFillTokens, "temperature": 0, "stop": stop, "cache_prompt": true, "stream": true,
		})
	case setting.OllamaFill:
		return s.generate(ctx, gap, stop)
	case setting.CodestralFill:
		return s.post(ctx, s.root()+"/v1/fim/completions", hosted)
	case setting.DeepSeekFill:
		return s.post(ctx, s.root()+"/beta/completions", hosted)
	}
	family := familyOf(s.Model) // vLLM refuses a suffix
	return s.Continue(ctx, family.prompt(gap), append(stop, family.stops...), maxFillTokens)
}

// Continue sends a prompt with no template around it.
func (s *Server) Continue(ctx context.Context, prompt string, stop []string, maxTokens int) (Reply, *llm.Exchange) {
	return s.post(ctx, s.Endpoint.Base()+"/completions", object{
		"model": s.Model, "prompt": prompt, "max_tokens": maxTokens, "temperature": 0, "stop": stop, "stream": true,
	})
}

func (s *Server) generate(ctx context.Context, gap Gap, stop []string) (Reply, *llm.Exchange) {
	options := object{"num_predict": maxFillTokens, "temperature": 0, "stop": stop}
	body := object{"model": s.Model, "options": options, "stream": true}
	raw := s.raw.Load()
	if family := familyOf(s.Model); raw {
		body["prompt"], body["raw"], options["stop"] = family.prompt(gap), true, append(stop, family.stops...)
	} else if body["prompt"], body["suffix"] = gap.commentedPrefix(), gap.Suffix; gap.Suffix == "" {
		body["suffix"] = "\n" // with none, Ollama takes the prompt for a question
	}
	reply, exchange := s.post(ctx, s.root()+"/api/generate", body)
	if failure, ok := errors.AsType[*llm.Error](exchange.Err); ok && !raw {
		if refusal, ok := errors.AsType[*transport.Refusal](failure.Cause); ok && refusal.Mentions("does not support insert") {
			s.raw.Store(true)
			return s.generate(ctx, gap, stop)
		}
	}
	return reply, exchange
}
