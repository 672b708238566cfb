package prompt

import (
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

func TestEverySectionFileIsInThePrompt(t *testing.T) {
	for folder, order := range map[string][]string{"sections": fullOrder, "brief": briefOrder} {
		files, err := sections.ReadDir(folder)
		if err != nil || len(files) != len(order) {
			t.Fatalf("%d files for %d sections, %v", len(files), len(order), err)
		}
		for _, file := range files {
			if tag := strings.TrimSuffix(file.Name(), ".md"); !strings.Contains(System(folder == "brief", setting.PatchEdits), "\n</"+tag+">") {
				t.Errorf("%s is missing", tag)
			}
		}
	}
}

func TestAPromptForReplacementsNeverMentionsPatches(t *testing.T) {
	for _, brief := range []bool{false, true} {
		if text := System(brief, setting.ReplaceEdits); strings.Contains(text, "Patch") || strings.Contains(text, "a hunk of") || !strings.Contains(text, "StrReplace") {
			t.Error(text)
		}
	}
}

func TestCommentsCarryFileLinesAndText(t *testing.T) {
	comment := event.Comment{Path: "a.go", StartLine: 3, EndLine: 4, Removed: true, Code: "x\ny", Text: "Why?"}
	text := User(event.Message{Comments: []event.Comment{comment}})
	if !strings.Contains(text, "a.go, lines 3-4 (before your change):\n> x\n> y\nWhy?") || !strings.HasSuffix(text, "comments.\n</user_query>") {
		t.Error(text)
	}
}

func TestASubagentIsToldOnlyOfItsOwnTools(t *testing.T) {
	reader := Subagent("Look.", false, setting.PatchEdits, []string{"Read", "Grep", "Glob"})
	writer := Subagent("Work.", false, setting.PatchEdits, []string{"Read", "Shell", "ApplyPatch", "EditNotebook", "CallMcpTool"})
	for _, word := range []string{"ApplyPatch", "<making_code_changes>", "<terminal_files_information>", "CallMcpTool"} {
		if strings.Contains(reader, word) || !strings.Contains(writer, word) {
			t.Errorf("%s should be in the writer's prompt alone", word)
		}
	}
}
