package ignore

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bottega/backend/internal/config/claudefile"
)

// HidingFileName is the name of the file whose patterns hide files from the agent.
const HidingFileName = ".cursorignore"

// HiddenBecause ends a sentence that says that a file is hidden.
const HiddenBecause = "by " + HidingFileName + ", by a deny rule in .claude/settings.json, or because such files contain secrets"

// IndexingFileName is the name of the file whose patterns keep files out of the search index.
const IndexingFileName = ".cursorindexingignore"

// secrets are hidden unless a later pattern brings them back.
const secrets = `.env*
!.env.example
!.env.sample
!.env.template
*.pem
*.key
*.p12
*.pfx
*.ppk
id_rsa
id_dsa
id_ecdsa
id_ecdsa_sk
id_ed25519
id_ed25519_sk
`

var secretPatterns = sync.OnceValue(func() *patterns { return compile(nil, source{text: []byte(secrets)}) })

// foldsCase is set where .ENV usually opens .env.
const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// Hiding is what the agent may not see, at one moment. It reads each file at most once, and is not
// safe for concurrent use.
type Hiding struct {
	root, fileName string
	// users is the user's own file alone, which no workspace can overrule. base has the secrets before it.
	users, base *patterns
	folders     map[string]*patterns
	problems    []string
	// denied is what Claude Code's settings forbid to read, which no pattern brings back.
	denied []claudefile.Glob
}

// NewHiding returns the rules for the workspace at root.
func NewHiding(root string) *Hiding {
	h := newHiding(root, HidingFileName, secretPatterns())
	h.denied = claudefile.Unreadable(root)
	return h
}

// NewIndexHiding returns the rules that concern the search index alone.
func NewIndexHiding(root string) *Hiding {
	return newHiding(root, IndexingFileName, compile(nil, source{}))
}

func newHiding(root, fileName string, defaults *patterns) *Hiding {
	h := &Hiding{root: root, fileName: fileName, base: defaults, folders: map[string]*patterns{}}
	if home, err := os.UserHomeDir(); err == nil {
		if text := h.read(home); len(text) > 0 {
			h.users, h.base = compile(nil, source{text: text}), compile(h.base, source{text: text})
		}
	}
	return h
}

// Hidden reports whether abs is hidden. Outside the workspace only its name counts.
func (h *Hiding) Hidden(abs string, isDir bool) bool {
	rel, applying := filepath.Base(abs), h.base
	if abs == h.root {
		return false
	}
	if slices.ContainsFunc(h.denied, func(glob claudefile.Glob) bool { return glob.Covers(abs) }) {
		return true
	}
	if strings.HasPrefix(abs, strings.TrimSuffix(h.root, string(filepath.Separator))+string(filepath.Separator)) {
		rel, applying = below(h.root, abs), h.folder(filepath.Dir(abs))
	}
	rel = fold(rel)
	return applying.matcher.MatchPath(rel, isDir) || h.users != nil && h.users.matcher.MatchPath(rel, isDir)
}

// Problems name the lines that could not be understood, in the user's file and the root's.
func (h *Hiding) Problems() []string {
	h.folder(h.root)
	return h.problems
}

func (h *Hiding) folder(dir string) *patterns {
	if found := h.folders[dir]; found != nil {
		return found
	}
	found := h.base
	if len(dir) > len(h.root) {
		found = h.folder(filepath.Dir(dir))
	}
	if text := h.read(dir); len(text) > 0 {
		found = compile(found, source{text, fold(below(h.root, dir))})
	}
	h.folders[dir] = found
	return found
}

// read returns the patterns of a folder's file, as UTF-8.
func (h *Hiding) read(dir string) []byte {
	file := filepath.Join(dir, h.fileName)
	info, err := os.Stat(file)
	if err != nil {
		return nil
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), readRuleFile(file))
	if len(text) == 0 && info.Size() > int64(len("\ufeff")) {
		h.problems = append(h.problems, fmt.Sprintf("%s hides nothing, because it cannot be read or is over %d MiB", file, maxRuleFileSize>>20))
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	checked := gitignore.New("")
	checked.AddPatterns(text, "")
	for _, wrong := range checked.Errors() {
		h.problems = append(h.problems, fmt.Sprintf("%s, line %d: %s", file, wrong.Line, wrong.Message))
	}
	return []byte(fold(string(text)))
}

func fold(text string) string {
	if foldsCase {
		return strings.ToLower(text)
	}
	return text
}
