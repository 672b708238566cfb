package embed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Find says which model Open would use, and in which folder that is. The folder is "" if it is yet to be downloaded.
func (l Library) Find(name string) (model, dir string, err error) {
	if name == "" {
		if dir = l.stored(SpareModel); dir != "" && l.stored(DefaultModel) == "" {
			return SpareModel, dir, nil
		}
		name = DefaultModel
	}
	if dir, isFolder := asFolder(name); isFolder && holdsModel(dir) {
		return name, dir, nil
	} else if isFolder {
		return name, "", fmt.Errorf("the folder is missing %s or %s", tokenizerFile, weightsFile)
	} else if !isRepository(dir) {
		return name, "", errUnknownName
	}
	return name, l.stored(name), nil
}

var errUnknownName = errors.New("it is neither a folder nor a name such as " + DefaultModel)

// asFolder expands a leading ~, and reports whether the name then stands for a folder.
func asFolder(name string) (expanded string, isFolder bool) {
	if rest, found := strings.CutPrefix(name, "~/"); found {
		home, _ := os.UserHomeDir()
		name = filepath.Join(home, rest)
	}
	info, err := os.Stat(name)
	return name, err == nil && info.IsDir() && name != DefaultModel && name != SpareModel
}
