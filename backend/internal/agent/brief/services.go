package brief

import (
	"slices"
	"strings"

	"bottega/backend/internal/llm"
)

const (
	mcpTag          = "mcp_servers"
	languageServers = "Language servers: on"
	noWebSearch     = "Web search: not set up"
)

// Unlisted names the tools whose service was missing when the chat began.
// They stay out of all its requests, because changing the tools would invalidate the provider's cache.
func Unlisted(history []llm.Message) (tools []string) {
	if len(history) == 0 || history[0].Keep.Setting == "" {
		return nil
	}
	setting := history[0].Keep.Setting
	if !strings.Contains(setting, "<"+mcpTag+">\n") {
		tools = append(tools, "CallMcpTool", "FetchMcpResource")
	}
	if strings.Contains(setting, "\n"+noWebSearch+"\n</workspace>") {
		tools = append(tools, "WebSearch")
	}
	if !strings.Contains(setting, "\n"+languageServers+"\n") {
		tools = append(tools, "Symbol")
	}
	return tools
}

// warnOfLateServices tells the user when a service has been set up too late for this chat's tools.
func (s Source) warnOfLateServices(history []llm.Message, setting []Part) {
	unlisted := Unlisted(history)
	hasServers := slices.ContainsFunc(setting, func(part Part) bool { return part.tag == mcpTag && part.body != "" })
	if hasServers && slices.Contains(unlisted, "CallMcpTool") {
		s.Warn("This chat began with no MCP server. If the model cannot call one, start a new chat.")
	}
	if slices.Contains(unlisted, "WebSearch") && s.CanSearch() {
		s.Warn("This chat began with no search service. To search the web, start a new chat.")
	}
}
