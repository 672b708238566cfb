// Package otlp sends spans to an OpenTelemetry collector, as JSON over HTTP. The SDK would
// bring gRPC and protobuf along, and slow every start.
package otlp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"bottega/backend/fault"
)

const (
	maxQueued    = 512
	maxBatch     = 32
	postTimeout  = 10 * time.Second
	closeTimeout = 3 * time.Second
)

// Exporter sends spans in the background, and never blocks a turn.
type Exporter struct {
	address  string
	headers  map[string]string
	resource map[string]any
	content  bool

	queue    chan Span
	failures chan error
	abandon  context.CancelFunc
	closing  sync.Once
	ended    chan struct{}
}

// FromEnvironment starts an exporter, or returns nil unless the OTEL_* variables ask for one.
func FromEnvironment(version string) *Exporter {
	address := os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
	if base := os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"); address == "" && base != "" {
		address = strings.TrimRight(base, "/") + "/v1/traces"
	}
	if address == "" || isTrue("OTEL_SDK_DISABLED") || !strings.Contains(cmp.Or(os.Getenv("OTEL_TRACES_EXPORTER"), "otlp"), "otlp") {
		return nil
	}
	ctx, abandon := context.WithCancel(context.Background())
	e := &Exporter{
		address: address, headers: pairs(setting("HEADERS")), content: isTrue("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"),
		resource: map[string]any{"service.name": "bottega", "service.version": version},
		queue:    make(chan Span, maxQueued), failures: make(chan error, 1), abandon: abandon, ended: make(chan struct{}),
	}
	for key, value := range pairs(os.Getenv("OTEL_RESOURCE_ATTRIBUTES")) {
		e.resource[key] = value
	}
	if name := os.Getenv("OTEL_SERVICE_NAME"); name != "" {
		e.resource["service.name"] = name
	}
	go e.run(ctx)
	return e
}

func isTrue(variable string) bool { return strings.EqualFold(os.Getenv(variable), "true") }

func setting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// pairs reads a list such as a=1,b=x%20y.
func pairs(list string) map[string]string {
	all := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			if plain, err := url.PathUnescape(value); err == nil {
				value = plain
			}
			all[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return all
}

// CapturesContent reports whether the user wants prompts, replies and tool results exported too.
func (e *Exporter) CapturesContent() bool { return e.content }

// Add queues a span. It must not be called after Close.
func (e *Exporter) Add(span Span) {
	select {
	case e.queue <- span:
	default:
		e.fail(errors.New("the collector is too slow"))
	}
}

func (e *Exporter) fail(err error) {
	select {
	case e.failures <- fmt.Errorf("traces could not be exported to the OTLP endpoint: %w", err):
	default: // only the first error is kept
	}
}

// TakeFailure says why spans have been lost since it was last called, if any have.
func (e *Exporter) TakeFailure() error {
	select {
	case err := <-e.failures:
		return err
	default:
		return nil
	}
}

// Close sends what is queued, for a few seconds at most. A nil Exporter may be closed.
func (e *Exporter) Close() {
	if e != nil {
		e.closing.Do(func() { close(e.queue) })
		defer time.AfterFunc(closeTimeout, e.abandon).Stop()
		<-e.ended
	}
}

func (e *Exporter) run(ctx context.Context) {
	defer close(e.ended)
	defer e.abandon()
	defer fault.Survive("exporting traces")
	for first := range e.queue {
		batch := []object{first.encode()}
		for len(batch) < maxBatch && len(e.queue) > 0 {
			batch = append(batch, (<-e.queue).encode())
		}
		if err := e.post(ctx, batch); err != nil {
			e.fail(err)
		}
	}
}

func (e *Exporter) post(ctx context.Context, batch []object) error {
	if setting("PROTOCOL") == "grpc" {
		return errors.New("gRPC is not supported; set OTEL_EXPORTER_OTLP_PROTOCOL to http/json, with the collector's HTTP port")
	}
	body, err := json.Marshal(object{"resourceSpans": []object{{
		"resource":   object{"attributes": encodeAttributes(e.resource)},
		"scopeSpans": []object{{"scope": object{"name": "bottega"}, "spans": batch}},
	}}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	for name, value := range e.headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return errors.New("it returned " + response.Status)
	}
	return nil
}
