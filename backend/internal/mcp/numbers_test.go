package mcp

import (
	"context"
	"encoding/json"
	"testing"

	"bottega/backend/internal/config/setting"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestALongNumberKeepsItsDigits(t *testing.T) {
	t.Parallel()
	const structured = `{"ids":[1234567890123456789,-9007199254740993],"ratio":0.12345678901234566,"text":"\" 1234567890123456789,"}`
	server := newServer(nil)
	addTool(server, "ids", func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{StructuredContent: json.RawMessage(structured)}, nil
	})
	result, err := start(t, setting.McpDefinition{URL: serve(t, server, true, nil)}).try(t.Context(), "ids", `{}`, Follower{})
	if got := Text(result.Structured); err != nil || got != structured {
		t.Errorf("got %s, %v", got, err)
	}
}
