package fit

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzQuote(f *testing.F) {
	f.Add(`<a> & \u003c \\u003e "\` + "\x01<")
	f.Fuzz(func(t *testing.T, text string) {
		var read string
		if quoted := Quote(text); json.Unmarshal(quoted, &read) != nil || read != string([]rune(text)) || strings.Count(string(quoted), "<") != strings.Count(text, "<") {
			t.Errorf("%q became %s", text, quoted)
		}
	})
}
