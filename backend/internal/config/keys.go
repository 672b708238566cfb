package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/zalando/go-keyring"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
)

// storedKeys has an entry for each base URL, so a key is never sent to another endpoint.
// Recording which keys are in the keychain avoids an unlock prompt for an endpoint that has none.
type storedKeys struct {
	Endpoints map[string]storedKey `json:"endpoints"`
}

type storedKey struct {
	InKeychain bool   `json:"in_keychain,omitempty"`
	Key        string `json:"key,omitempty"`
}

func (h *Home) keyFile() jsonfile.File {
	return jsonfile.File(filepath.Join(h.settingsDir, "keys.json"))
}

// findKey returns the key itself unless it is in the keychain. OPENAI_API_KEY comes first for the endpoint that it is
// meant for, and last for a default provider that no other variable belongs to. A preset's variable goes to its host alone.
func (h *Home) findKey(baseURL string, isDefault bool, getenv func(string) string) (key string, place setting.KeyPlace, err error) {
	if key := h.environment(keyVariable); key != "" && baseURL == tidied(cmp.Or(h.environment(baseURLVariable), defaultBaseURL)) {
		return key, setting.KeyEnvironment, nil
	}
	var keys storedKeys
	err = h.keyFile().Read(&keys)
	switch stored := keys.Endpoints[baseURL]; {
	case stored.InKeychain:
		return "", setting.KeyInKeychain, nil
	case stored.Key != "":
		return stored.Key, setting.KeyInFile, nil
	}
	if key := h.keyInVariables(baseURL, isDefault, getenv); key != "" {
		return key, setting.KeyEnvironment, nil
	}
	return "", setting.NoKey, err
}

func (h *Home) keyInVariables(baseURL string, isDefault bool, getenv func(string) string) string {
	variable := provider.PresetAt(baseURL).KeyVariable
	if variable == "" && !isDefault {
		return ""
	}
	if variable = cmp.Or(variable, keyVariable); h.environment(variable) != "" {
		getenv = h.environment // this avoids the wait, and keeps a key with its address
	}
	if claimed := getenv(baseURLVariable); variable == keyVariable && claimed != "" && tidied(claimed) != baseURL {
		return "" // the key belongs to that endpoint
	}
	return getenv(variable)
}

// Key is the API key for an endpoint, or "" when it has none. It may wait for the keychain to be unlocked.
func (h *Home) Key(baseURL string, isDefault bool) (string, error) {
	key, place, err := h.findKey(baseURL, isDefault, h.loginEnvironment)
	if place != setting.KeyInKeychain {
		return key, err
	}
	if key, err = h.keychain.get(baseURL); err != nil {
		return "", fmt.Errorf("cannot read the API key from the keychain (%w); unlock it, or enter the key again", err)
	}
	return key, nil
}

// PresetsWithKeys names the hosted providers whose keys are in the environment, the login shell's included.
func (h *Home) PresetsWithKeys() (ids []string) {
	for _, preset := range provider.Presets() {
		if _, place, _ := h.findKey(preset.BaseURL, false, h.loginEnvironment); preset.KeyVariable != "" && place == setting.KeyEnvironment {
			ids = append(ids, preset.ID)
		}
	}
	return ids
}

// setKey keeps the stored key when given none, and removes it when given an empty one.
func (h *Home) setKey(baseURL string, given *string) error {
	if given == nil {
		return nil
	}
	key := strings.TrimSpace(*given)
	var keys storedKeys
	return h.keyFile().Update(&keys, func() map[string]any {
		if keys.Endpoints == nil {
			keys.Endpoints = map[string]storedKey{}
		}
		switch {
		case key == "":
			if keys.Endpoints[baseURL].InKeychain {
				_ = h.keychain.remove(baseURL) // without its entry here, a leftover is never read
			}
			delete(keys.Endpoints, baseURL)
		case h.keychain.set(baseURL, key) == nil:
			keys.Endpoints[baseURL] = storedKey{InKeychain: true}
		default:
			keys.Endpoints[baseURL] = storedKey{Key: key}
		}
		return map[string]any{"endpoints": keys.Endpoints}
	})
}

type keychain interface {
	get(account string) (string, error)
	set(account, secret string) error
	remove(account string) error
}

type systemKeychain struct{}

const keychainService = "Bottega"

func (systemKeychain) get(account string) (string, error) {
	if err := checkSessionBus(); err != nil {
		return "", err
	}
	return keyring.Get(keychainService, account)
}

func (systemKeychain) set(account, secret string) error {
	if err := checkSessionBus(); err != nil {
		return err
	}
	return keyring.Set(keychainService, account, secret)
}

func (systemKeychain) remove(account string) error {
	if err := checkSessionBus(); err != nil {
		return err
	}
	return keyring.Delete(keychainService, account)
}

// checkSessionBus keeps the D-Bus library from starting a bus of its own, which would outlive us.
func checkSessionBus() error {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return nil
	}
	if _, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid())); err != nil {
		return errors.New("no keychain is available in this session")
	}
	return nil
}
