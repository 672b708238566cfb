package config

import (
	"bytes"
	"cmp"

	"bottega/backend/internal/config/setting"

	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"reflect"

	"bottega/backend/internal/config/jsonfile"
)

const schemaName = "settings.schema.json"

//go:embed settings.schema.json
var settingsSchema []byte

//go:embed settings.first.jsonc
var firstSettings []byte

// SettingsPath is where settings.json is, or would be.
func (h *Home) SettingsPath() string { return filepath.Join(h.settingsDir, "settings.json") }

func (h *Home) settingsFile() jsonfile.File { return jsonfile.File(h.SettingsPath()) }

func (h *Home) storedSettings() (storedSettings, error) {
	stored, _, err := h.readSettings()
	return stored, err
}

// readSettings returns the last valid settings along with any error, so that a mistake in the file does not loosen the
// restrictions on running work.
func (h *Home) readSettings() (stored storedSettings, document jsonfile.Document, err error) {
	if document, err = h.settingsFile().Load(&stored); err == nil {
		if err = stored.check(); err != nil {
			err = document.Locate(err)
		}
	}
	if err != nil {
		return *cmp.Or(h.lastGood.Load(), &storedSettings{}), document, err
	}
	h.lastGood.Store(new(stored))
	return stored, document, nil
}

func problemsOf(stored storedSettings, document jsonfile.Document, err error) (faults []setting.SettingsFault) {
	if fault, ok := errors.AsType[jsonfile.Fault](err); ok {
		return []setting.SettingsFault{{Line: fault.Line, Message: fault.Message}}
	} else if err != nil {
		return []setting.SettingsFault{{Message: err.Error()}}
	}
	warnings := document.IgnoredKeys(reflect.TypeFor[storedSettings]())
	// Only a warning, since the environment may take its place.
	if _, err := TidyBaseURL(stored.defaultURL()); err != nil {
		warnings = append(warnings, document.Locate(jsonfile.At("/base_url", err)))
	}
	for _, warning := range warnings {
		faults = append(faults, setting.SettingsFault{Line: warning.Line, Message: warning.Message})
	}
	return faults
}

// prepare writes a commented settings file if there is none, and this release's schema beside it.
func (h *Home) prepare() error {
	if err := h.settingsFile().Seed(firstSettings); err != nil {
		return err
	}
	path := filepath.Join(h.settingsDir, schemaName)
	if written, _ := os.ReadFile(path); bytes.Equal(written, settingsSchema) {
		return nil
	}
	return os.WriteFile(path, settingsSchema, 0o600)
}

// PrepareSettings makes the file ready to be edited by hand. One that exists is left as it is.
func (h *Home) PrepareSettings() (path string, err error) { return h.SettingsPath(), h.prepare() }

// update sets the members that change returns, unless it has left the settings invalid.
func (h *Home) update(change func(*storedSettings) map[string]any) error {
	if err := h.prepare(); err != nil {
		return err
	}
	var stored storedSettings
	var fault error
	err := h.settingsFile().Update(&stored, func() map[string]any {
		before := stored.check() // this change may be about to fix the error
		members := change(&stored)
		if fault = stored.check(); fault != nil {
			if before != nil && before.Error() == fault.Error() {
				_, fault = h.storedSettings() // the same, with its line
			}
			return nil
		}
		if members != nil && stored.Schema == "" {
			members["$schema"] = "./" + schemaName
		}
		return members
	})
	return cmp.Or(err, fault)
}
