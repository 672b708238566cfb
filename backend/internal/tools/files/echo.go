package files

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	numberedLine = regexp.MustCompile(`^\s*(\d+)\|(.*)`)
	// cutMark matches what Read, Grep and attachments put where they leave text out.
	cutMark = regexp.MustCompile(`\[(line cut: it has \d+ bytes|Shown: lines \d+-\d+|Cut: \d+ more bytes|Cut after \d+ lines)`)
	// tableExtensions are those of files in which a row may well start with its number and a bar.
	tableExtensions = []string{".csv", ".dat", ".psv", ".tbl", ".tsv", ".txt"}

	errLineNumbers = errors.New(`the new text has Read's line numbers ("12|") in it. Send it again without them. If they belong in the file, use Shell`)
)

// checkEcho rejects new text that contains marks, such as line numbers, that tools added only for display.
func checkEcho(name, before, text string) error {
	for _, mark := range cutMark.FindAllString(text, -1) {
		if !strings.Contains(before, mark) {
			return fmt.Errorf("the new text has the note %q in it, which stands for text that was left out. Send the real text, or change only a part with StrReplace", mark+"…]")
		}
	}
	old, lines, numbered := linesOf(before), linesOf(text), 0
	for _, line := range lines {
		match := numberedLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		numbered++
		if n, _ := strconv.Atoi(match[1]); n >= 1 && n <= len(old) && match[2] == old[n-1] && !strings.Contains(before, line) {
			return errLineNumbers
		}
	}
	isTable := slices.ContainsFunc(old, numberedLine.MatchString) || before == "" && slices.Contains(tableExtensions, filepath.Ext(name))
	if numbered*2 > len(lines) && !isTable {
		return errLineNumbers
	}
	return nil
}
