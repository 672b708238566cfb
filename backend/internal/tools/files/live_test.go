//go:build live

package files

import (
	"strings"
	"testing"
)

// Each read starts the PDF reader anew, which takes seconds.
func TestLivePDFsThatCannotBeRead(t *testing.T) {
	b := newBench(t, "")
	key := strings.Repeat("ab", 32)
	b.save("locked.pdf", pdfOf("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<"+key+">/U<"+key+">>>", "one"))
	b.save("broken.pdf", "%PDF-1.4\nnothing more")
	b.expect(b.read("locked.pdf"), "Error:", "needs a password")
	b.expect(b.read("broken.pdf"), "Error:", "damaged")
}
