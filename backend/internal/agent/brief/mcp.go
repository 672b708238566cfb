package brief

import (
	"context"
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/workspace/rules"
)

// Mcp is a workspace's MCP servers.
type Mcp interface {
	// Servers gives the folder of their descriptors, and a line for each. It waits for none.
	Servers() (dir string, lines []string)
	// Prompt fills in the prompt that a /word names, from the rest of its line. It gives nil if there is
	// no such prompt. Only a word that opens the message may leave the server's name out.
	Prompt(ctx context.Context, word, rest string, opens bool) (*Prompt, error)
}

// Prompt is what a server has made of one of its prompts.
type Prompt struct {
	Text   string
	Images [][]byte
}

func (s Source) mcpServers(context.Context) Part {
	part := Part{tag: mcpTag}
	if s.Mcp == nil {
		return part
	}
	if dir, lines := s.Mcp.Servers(); len(lines) > 0 {
		part.body = "MCP folder: " + dir + "\n" + list(lines, maxListed)
	}
	return part
}

// prompt follows a /word that names no command or skill.
func (e *expander) prompt(text, line string, reference rules.Reference) error {
	if e.Mcp == nil {
		return nil
	}
	word := "/" + reference.Spellings[0]
	_, rest, _ := strings.Cut(line, word)
	for _, name := range reference.Spellings {
		filled, err := e.Mcp.Prompt(e.ctx, name, rest, strings.HasPrefix(strings.TrimSpace(text), word))
		if err != nil {
			return fmt.Errorf("/%s: %w", name, err)
		} else if filled == nil {
			continue
		}
		e.SlashCommands = append(e.SlashCommands, Part{tag: "invoked_prompt", path: name, body: clip.Lines(filled.Text, maxAttached)})
		e.Mentions = append(e.Mentions, event.Mention{Kind: event.PromptMention, Text: "/" + name})
		for _, data := range filled.Images {
			if image, err := e.Picture(data); err == nil && image != nil && len(e.Images) < maxImages {
				e.Images = append(e.Images, *image)
			} else {
				e.Warn("An image in /" + name + " was left out.")
			}
		}
		break
	}
	return nil
}
