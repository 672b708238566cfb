package home

import (
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/proc/writetrace"
)

// Preferences is the service for the settings that have no service of their own.
type Preferences struct{ home *Home }

// Settings are the settings in force.
func (p *Preferences) Settings() setting.Settings { return p.home.Config.Settings() }

// SetTheme stores the theme.
func (p *Preferences) SetTheme(theme setting.Theme) error { return p.home.Config.SetTheme(theme) }

// SetApprove stores the window's level of approval.
func (p *Preferences) SetApprove(level setting.Approve) error { return p.home.Config.SetApprove(level) }

// SetTraceWrites stores whether the agent's commands run under a write trace.
func (p *Preferences) SetTraceWrites(on bool) error { return p.home.Config.SetTraceWrites(on) }

// SetOnSave stores what is done to a file before it is saved.
func (p *Preferences) SetOnSave(steps setting.OnSave) error { return p.home.Config.SetOnSave(steps) }

// Embedding says how search indexes are made.
func (p *Preferences) Embedding() (setting.Embedding, error) { return p.home.Config.Embedding() }

// SetEmbedding stores how search indexes are built. An open index applies the change on its next use.
func (p *Preferences) SetEmbedding(settings setting.Embedding) error {
	return p.home.Config.SetEmbedding(settings)
}

// PrepareSettings returns the path of the settings file, having written a commented one if there was none.
func (p *Preferences) PrepareSettings() (path string, err error) {
	return p.home.Config.PrepareSettings()
}

// Forget takes a folder off the recent list.
func (p *Preferences) Forget(folder string) error { return p.home.Config.Forget(folder) }

// TracingProblem says why the system cannot trace commands, or is "". The first call tries it out.
func (*Preferences) TracingProblem() string {
	if err := writetrace.Check(); err != nil {
		return err.Error()
	}
	return ""
}
