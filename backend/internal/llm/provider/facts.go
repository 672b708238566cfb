package provider

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"bottega/backend/internal/atomicfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// How long an endpoint's answer is cached.
const (
	hostedLifetime = 24 * time.Hour
	nearLifetime   = 10 * time.Second
	// silenceLifetime is how long to wait before querying an endpoint that did not answer.
	silenceLifetime = time.Minute
)

// Catalog makes models, and remembers what has been found out about each. It is safe for concurrent use.
type Catalog struct {
	// CacheDir caches hosted endpoints' answers, so that a run can start without querying them.
	CacheDir string
	known    sync.Map
}

// Model is a provider's model. override comes before what the provider's own profile says.
func (c *Catalog) Model(p setting.Provider, key, name string, override setting.Profile) llm.Model {
	id := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, p.BaseURL, p.Preset, p.API, name)))
	fresh := &modelFacts{lifetime: nearLifetime}
	if !isNear(p.BaseURL) {
		fresh = &modelFacts{lifetime: hostedLifetime, file: filepath.Join(c.CacheDir, "profiles-v2", id[:24]+".json")}
	}
	known, _ := c.known.LoadOrStore(id, fresh)
	return model{provider: p, endpoint: transport.Endpoint(Endpoint(p, key)), name: name, override: overlay(override, p.Profiles[name]), known: known.(*modelFacts)}
}

// Forget drops what this process has found out, after the settings have changed.
func (c *Catalog) Forget() { c.known.Clear() }

// modelFacts is what has been found out about one model.
type modelFacts struct {
	learnedQuirks fit.LearnedQuirks
	lifetime      time.Duration
	file          string

	mu      sync.Mutex
	found   findings
	expires time.Time
}

func (k *modelFacts) findings(ctx context.Context, ask func() (findings, bool)) findings {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.expires.IsZero() {
		k.load()
	}
	if time.Now().Before(k.expires) {
		return k.found
	}
	switch found, answered := ask(); {
	case ctx.Err() != nil: // the user has stopped, and the endpoint is not to blame
	case !answered:
		k.expires = time.Now().Add(min(k.lifetime, silenceLifetime))
	case found.Unloaded: // it will most likely reload with the same context window
		found.Window = k.found.Window
		k.found = found
	default:
		k.found, k.expires = found, time.Now().Add(k.lifetime)
		k.save()
	}
	return k.found
}

func (k *modelFacts) load() {
	info, err := os.Stat(k.file)
	if err != nil {
		return
	}
	if data, err := os.ReadFile(k.file); err == nil && json.Unmarshal(data, &k.found) == nil {
		k.expires = info.ModTime().Add(k.lifetime)
	}
}

// save may fail, or be cut short: the endpoint is then asked again.
func (k *modelFacts) save() {
	if data, err := json.Marshal(k.found); err == nil && k.file != "" && os.MkdirAll(filepath.Dir(k.file), 0o700) == nil {
		_ = atomicfile.WriteCache(k.file, data)
	}
}
