package editor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/editor/predict"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fim"
	"bottega/backend/internal/llm/transport"
)

const (
	answerTimeout = 30 * time.Second
	// typingPause is the delay before a paid request, so that not every keystroke starts one.
	typingPause = 200 * time.Millisecond
	// After a failure, a server is not called for a while. The delay doubles each time.
	firstQuiet, longestQuiet = 5 * time.Second, 5 * time.Minute
	// modelLifetime is how long a key is used before it is read again, since a keychain is slow.
	modelLifetime = time.Minute
)

// ModelSource makes the model of the settings, and keeps what it has cost.
type ModelSource interface {
	PredictionModel(setting.Prediction) (llm.Model, transport.Endpoint, error)
	AddPredictionSpending(setting.PredictionSpending) error
}

// predictionModel is the model in use, and its recent failures.
type predictionModel struct {
	source ModelSource
	// charging counts the requests whose cost is still to be stored.
	charging sync.WaitGroup

	mu       sync.Mutex
	choice   [3]string
	model    predict.Model
	expires  time.Time
	problem  error
	quiet    time.Duration
	retryAt  time.Time
	exchange *llm.Exchange
}

func costsMoney(format setting.PredictionFormat) bool {
	return format == setting.ChatRewrite || format == setting.CodestralFill || format == setting.DeepSeekFill
}

// ready returns the model, unless requests are paused after a failure.
func (m *predictionModel) ready(settings setting.Prediction) (predict.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if choice := [3]string{string(settings.Format), settings.BaseURL, settings.Model}; choice != m.choice {
		m.choice = choice
		m.reset()
	}
	if time.Now().Before(m.retryAt) {
		return m.model, m.problem
	}
	if time.Now().After(m.expires) {
		chat, endpoint, err := m.source.PredictionModel(settings)
		if err != nil {
			m.failed(err)
			return m.model, err
		}
		m.model = predict.Model{Server: &fim.Server{Endpoint: endpoint, Format: settings.Format, Model: settings.Model}, Chat: chat}
		m.expires = time.Now().Add(modelLifetime)
	}
	return m.model, nil
}

func (m *predictionModel) reset() {
	m.problem, m.quiet, m.retryAt, m.expires = nil, 0, time.Time{}, time.Time{}
}

func (m *predictionModel) failed(err error) {
	m.problem, m.quiet = err, min(max(firstQuiet, 2*m.quiet), longestQuiet)
	m.retryAt, m.expires = time.Now().Add(m.quiet), time.Time{}
}

// ask returns the change, if the model has one. The error is the last that the server gave, until it answers again.
func (m *predictionModel) ask(ctx context.Context, settings setting.Prediction, scene predict.Scene, pause time.Duration) (*predict.Change, error) {
	model, err := m.ready(settings)
	if err != nil {
		return nil, err
	}
	if costsMoney(settings.Format) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
	limited, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	change, ok, exchange := model.Ask(limited, scene)
	m.mu.Lock()
	defer m.mu.Unlock()
	if exchange == nil {
		return nil, m.problem
	}
	if len(exchange.Request) > 0 {
		if m.exchange = exchange; costsMoney(settings.Format) && (exchange.Err == nil || limited.Err() != nil) {
			m.charging.Go(fault.Contained("storing what a suggestion cost", func() { m.charge(model.Chat, exchange) }))
		}
	}
	switch {
	case ctx.Err() != nil: // the server is not to blame
	case errors.Is(exchange.Err, context.DeadlineExceeded):
		m.failed(fmt.Errorf("%s did not respond within %.0f seconds", settings.Model, answerTimeout.Seconds()))
	case exchange.Err != nil:
		m.failed(exchange.Err)
	case ok:
		m.problem, m.quiet = nil, 0
		return &change, nil
	default:
		m.problem, m.quiet = nil, 0
	}
	return nil, m.problem
}

// charge estimates the prompt of a request that was cancelled, since the provider may bill it.
func (m *predictionModel) charge(model llm.Model, exchange *llm.Exchange) {
	spent, cost, usage := setting.PredictionSpending{Day: time.Now().Format(time.DateOnly), Requests: 1}, exchange.Cost, exchange.Usage
	if usage.Input == 0 {
		usage = event.Usage{Input: len(bytes.Join(exchange.Request, nil)) / 4}
	}
	if cost == nil {
		cost = model.Profile(context.Background()).Cost(usage)
	}
	if cost == nil {
		spent.Unpriced = 1
	} else {
		spent.Cost = *cost
	}
	_ = m.source.AddPredictionSpending(spent) // a full disk is reported where it puts work at risk
}

// LastPrediction is the latest request to the model, if there has been one.
func (p *Predictions) LastPrediction() *editorapi.PredictionExchange {
	p.model.mu.Lock()
	defer p.model.mu.Unlock()
	e := p.model.exchange
	if e == nil {
		return nil
	}
	return &editorapi.PredictionExchange{Request: string(bytes.Join(e.Request, nil)), Response: string(e.Response), Milliseconds: e.Ended.Sub(e.Started).Milliseconds()}
}

// TestPrediction asks the model about a made-up file at once, even if its server has been failing.
func (p *Predictions) TestPrediction(ctx context.Context) error {
	settings := p.options.Settings()
	if settings.Format == "" {
		return errors.New("no model is set up for suggestions")
	}
	p.model.mu.Lock()
	p.model.reset()
	p.model.mu.Unlock()
	const sample = "def add(a, b):\n    return "
	_, err := p.model.ask(ctx, settings, predict.Scene{Path: "add.py", Text: sample + "\n", Cursor: len(sample)}, 0)
	return err
}
