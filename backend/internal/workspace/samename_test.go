package workspace

import "testing"

func TestNamesThatAMacTakesForOne(t *testing.T) {
	if !SameName("Caf\u00e9", "cafe\u0301") || SameName("cafe", "caf\u00e9") {
		t.Error("only case and the form of an accent may differ")
	}
}
