package inline

import (
	"slices"
	"strings"
)

// codeBlocks returns the contents of a reply's outermost fenced blocks. Models forget to lengthen the
// fence around code that has fences of its own, so with holdsFences only the last one ends a block.
func codeBlocks(lines []string, holdsFences bool) (blocks []string) {
	for {
		opening := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "```") })
		if opening < 0 {
			return blocks
		}
		fence, body := strings.TrimSuffix(lines[opening], strings.TrimLeft(lines[opening], "`")), lines[opening+1:]
		end := closingFence(body, fence, holdsFences)
		if end < 0 {
			return append(blocks, strings.TrimSuffix(strings.Join(body, "\n"), fence))
		}
		blocks, lines = append(blocks, strings.Join(body[:end], "\n")), body[end+1:]
	}
}

// closingFence skips inner blocks that name a language. It returns -1 if there is no bare fence.
func closingFence(body []string, fence string, last bool) int {
	end, depth := -1, 1
	for n, line := range body {
		switch label, fenced := strings.CutPrefix(strings.TrimSpace(line), fence); {
		case fenced && label == "":
			if end, depth = n, depth-1; depth == 0 && !last {
				return end
			}
		case fenced:
			depth++
		}
	}
	return end
}

// likeness counts the words of old that also appear in block. A block identical to old ranks last.
func likeness(block, old string) (shared int) {
	if strings.TrimSpace(block) == strings.TrimSpace(old) {
		return -1
	}
	for word := range strings.FieldsSeq(old) {
		if strings.Contains(block, word) {
			shared++
		}
	}
	return shared
}
