package trust

import (
	"path/filepath"

	"bottega/backend/internal/config/jsonfile"
)

// Language servers are the user's programs, but they run the workspace's code.
// So there is one trust decision for the whole folder, stored apart from the decisions on its definitions.
type languagesAnswer struct {
	Trusted *bool `json:"trusted"`
}

func (t Trust) languagesFile() jsonfile.File {
	return jsonfile.File(filepath.Join(t.DataDir, "languages.json"))
}

// Languages says whether the user has let language servers run here, and whether they have answered at all.
func (t Trust) Languages() (trusted, decided bool, err error) {
	var answer languagesAnswer
	if err := t.languagesFile().Read(&answer); err != nil || answer.Trusted == nil {
		return false, false, err
	}
	return *answer.Trusted, true, nil
}

// DecideLanguages stores that answer.
func (t Trust) DecideLanguages(trusted bool) error {
	return t.languagesFile().Renew(new(languagesAnswer), func() map[string]any { return map[string]any{"trusted": trusted} })
}
