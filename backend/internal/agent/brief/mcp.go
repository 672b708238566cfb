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
	// Servers returns the folder of the servers' descriptors, and a line for each server. It does not wait for servers to start.
	Servers() (dir string, lines []string)
	// Prompt expands the prompt that a /word names, using the rest of its line as arguments.
	// It returns nil if there is no such prompt. The server's name may be omitted only at the start of the message.
	Prompt(ctx context.Context, word, rest string, opens bool) (*Prompt, error)
}

// Prompt is an MCP prompt as expanded by its server.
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
