package protocol

import (
	"encoding/json"
	"testing"
)

func TestASignatureIsSplitAtItsParameter(t *testing.T) {
	for given, wanted := range map[string]string{
		`{"signatures": [{"label": "n(n, n)", "parameters": [{"label": "n"}, {"label": "n"}]}], "activeParameter": 1}`:       "n(n, |n|)",
		`{"signatures": [{"label": "😀(é)", "parameters": [{"label": [3, 4]}], "activeParameter": 0}], "activeParameter": 5}`: "😀(|é|)",
		`{"signatures": [{"label": "f(a)", "parameters": [{"label": [9, -2]}]}], "activeSignature": 7}`:                      "f(a)||",
	} {
		var help SignatureHelp
		err := json.Unmarshal([]byte(given), &help)
		if own := help.Own(); err != nil || own.Before+"|"+own.Parameter+"|"+own.After != wanted {
			t.Errorf("%s became %+v, %v", given, own, err)
		}
	}
}

func TestANameIsFoundOnlyAsAWholeWord(t *testing.T) {
	for name, wanted := range map[string]int{"total": 20, "pay.total": 20, "subtotal": 7, "tot": 0} {
		if got := WordColumn(`"😀", subtotal(pay.total)`, name); got != wanted {
			t.Errorf("%s is at %d", name, got)
		}
	}
}
