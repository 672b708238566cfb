package rules

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"bottega/backend/event"
)

// maxSuggested keeps a rule short enough to read on a button.
const maxSuggested = 200

// maxChained is how many rules one click may store.
const maxChained = 8

// pattern is the words of a command. If it is open, any others may follow.
type pattern struct {
	words []string
	open  bool
}

func parsePattern(text string) (p pattern, err error) {
	wrong := fmt.Errorf("%q is not one plain command; write it like `make test`, or `make test *` to allow more arguments", text)
	if p.open = strings.HasSuffix(text, " *"); p.open {
		text = strings.TrimSuffix(text, " *")
	}
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return p, wrong
		}
		fields, err := expand.Fields(&expand.Config{NoUnset: true}, word)
		if err != nil || len(fields) != 1 || strings.Contains(word.Lit(), "*") {
			return p, wrong
		}
		p.words = append(p.words, fields[0])
	}
	if len(p.words) == 0 {
		return p, wrong
	}
	return p, nil
}

// Cover reports whether one of the rules allows a call with these words.
func Cover(rules []event.Rule, words []string) bool {
	return slices.ContainsFunc(rules, func(rule event.Rule) bool {
		p, err := parsePattern(rule.Pattern)
		given := words
		if p.open {
			given = words[:min(len(words), len(p.words))]
		}
		return err == nil && slices.Equal(given, p.words)
	})
}

// Programs whose first word names one task, and the tasks that need a second to say what runs.
var (
	taskRunners = strings.Fields("git go cargo npm pnpm yarn bun make just mvn gradle ./gradlew dotnet pip uv poetry bundle composer mix swift gh")
	twoWords    = strings.Fields("run mod pr issue stash")
	// tooWide are the tasks that run anything they are given, or that can destroy work.
	tooWide = strings.Fields("exec x dlx tool api config env push reset clean checkout restore rebase bisect submodule publish repo")
)

// taskLength is how many words name the task of a known tool, or 0.
func taskLength(words []string) int {
	if len(words) < 2 || !slices.Contains(taskRunners, words[0]) || slices.Contains(tooWide, words[1]) {
		return 0
	}
	length := 2
	if slices.Contains(twoWords, words[1]) {
		length = 3
	}
	runsAnything := words[1] == "run" && (words[0] == "uv" || words[0] == "poetry")
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "=") }
	if runsAnything || len(words) < length || slices.ContainsFunc(words[:length], isOption) {
		return 0
	}
	return length
}

// SuggestAll returns the rules to offer for the calls of a chain, or none unless there is one for each.
func SuggestAll(kind event.RuleKind, calls [][]string) (suggested []event.Rule) {
	for _, words := range calls {
		if Cover(suggested, words) {
			continue
		}
		rule := Suggest(kind, words)
		if rule == nil || len(suggested) == maxChained {
			return nil
		}
		suggested = append(suggested, *rule)
	}
	return suggested
}

// Suggest returns the rule to offer for a call: a known tool's task with any arguments, or else the exact words.
// It returns nil if no rule would be easy to read.
func Suggest(kind event.RuleKind, words []string) *event.Rule {
	length := taskLength(words)
	if length > 0 {
		words = words[:length]
	}
	var quoted []string
	for _, word := range words {
		text, err := syntax.Quote(word, syntax.LangBash)
		if err != nil {
			return nil
		}
		quoted = append(quoted, text)
	}
	rule := event.Rule{Kind: kind, Pattern: strings.Join(quoted, " ")}
	if length > 0 {
		rule.Pattern += " *"
	}
	if len(rule.Pattern) > maxSuggested || !Cover([]event.Rule{rule}, words) {
		return nil
	}
	return &rule
}
