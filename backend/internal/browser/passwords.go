package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// minPassword keeps the first few characters of a password from being redacted everywhere.
	minPassword  = 4
	maxPassword  = 1000
	maxPasswords = 200
	concealed    = "[password]"
)

// passwords holds what the user has typed into password fields. They are kept in memory, to be redacted from what a model gets.
type passwords struct {
	mu      sync.Mutex
	typed   []string
	pattern *regexp.Regexp
}

// add takes a field's whole text after each key.
func (p *passwords) add(text string) {
	if length := utf8.RuneCountInString(text); length < minPassword || length > maxPassword {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.typed) - 1; last >= 0 && strings.HasPrefix(text, p.typed[last]) {
		p.typed = p.typed[:last]
	}
	p.typed, p.pattern = append(p.typed[max(0, len(p.typed)-maxPasswords+1):], text), nil
}

// Conceal redacts the user's passwords from the page's text.
func (b *Browser) Conceal(text string) string {
	p := &b.passwords
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.typed) == 0 {
		return text
	}
	if p.pattern == nil {
		var each []string
		for _, password := range slices.Compact(slices.Sorted(slices.Values(p.typed))) {
			each = append(each, spellings(password))
		}
		p.pattern = regexp.MustCompile(strings.Join(each, "|"))
		p.pattern.Longest()
	}
	return p.pattern.ReplaceAllLiteralString(text, concealed)
}

// spellings matches a password as it is, and as a URL, HTML or a quoted string would write it.
func spellings(password string) string {
	others := map[rune]string{' ': `|\+`, '&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': `|&quot;|\\+"`, '\\': `|\\+`}
	var pattern strings.Builder
	for _, r := range password {
		var percents string
		for _, b := range []byte(string(r)) {
			percents += fmt.Sprintf("%%%02X", b)
		}
		fmt.Fprintf(&pattern, "(?:%s|(?i:%s)%s)", regexp.QuoteMeta(string(r)), percents, others[r])
	}
	return pattern.String()
}

// showsPassword reports whether the page's text holds one, or may, so that a model must not get its picture.
func (s *Step) showsPassword() bool {
	p := &s.browser.passwords
	p.mu.Lock()
	none := len(p.typed) == 0
	p.mu.Unlock()
	if none {
		return false
	}
	var text string
	return s.evaluate(shownText, &text) != nil || s.browser.Conceal(text) != text
}

// shownText looks into open shadow roots and the frames of the same origin too.
const shownText = `(function textOf(root) {
	if (!root) return "";
	const all = [...root.querySelectorAll("*")];
	return [
		...(root.body ? [root.body] : [...root.children]).map(e => e.innerText),
		...all.filter(e => e.matches("textarea, input:not([type=password], [type=hidden])")).map(e => e.value),
		...all.map(e => textOf(e.shadowRoot ?? e.contentDocument)),
	].filter(Boolean).join("\n");
})(document)`
