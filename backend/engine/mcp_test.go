//go:build unix

package engine

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// shop is an MCP server on loopback. It answers nothing until open is called.
type shop struct {
	*sdk.Server
	url  string
	open func()
}

func (s *shop) tool(name string, run func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
	schema := json.RawMessage(`{"type": "object", "properties": {"id": {"type": "integer", "description": "SCHEMA-MARK"}}}`)
	s.AddTool(&sdk.Tool{Name: name, InputSchema: schema}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return run(ctx, r), nil
	})
}

func mcpText(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func (r *rig) newShop() *shop {
	opened := make(chan struct{})
	s := &shop{Server: sdk.NewServer(&sdk.Implementation{Name: "shop", Version: "1"}, nil), open: sync.OnceFunc(func() { close(opened) })}
	s.tool("echo", func(_ context.Context, r *sdk.CallToolRequest) *sdk.CallToolResult {
		return mcpText(string(r.Params.Arguments))
	})
	s.AddResource(&sdk.Resource{Name: "logo", URI: "shop://logo"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: "shop://logo", Blob: []byte("\x00\xff")}}}, nil
	})
	s.AddPrompt(&sdk.Prompt{Name: "refund", Arguments: []*sdk.PromptArgument{{Name: "order", Required: true}}}, func(_ context.Context, r *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: "Refund order " + r.Params.Arguments["order"]}}}}, nil
	})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.Server }, nil)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		<-opened
		handler.ServeHTTP(w, request)
	}))
	r.t.Cleanup(func() {
		s.open()
		r.core.Shared.Mcp.Servers().Close()
		listening.CloseClientConnections()
		listening.Close()
	})
	s.url = listening.URL
	return s
}

func (r *rig) addShop() *shop {
	s := r.newShop()
	r.must(r.SetMcpServer("", "shop", &event.McpDefinition{URL: s.url}))
	return s
}

// mcpIs waits for the servers' names and states, without having the definitions read again.
func (r *rig) mcpIs(want string) {
	r.t.Helper()
	describe := func() string {
		var states []string
		for _, server := range r.core.Shared.Mcp.Servers().Describe().Servers {
			states = append(states, fmt.Sprint(server.Name, ":", server.Source, ":", server.State))
		}
		return strings.Join(states, " ")
	}
	for describe() != want {
		select {
		case <-r.wake:
		case <-time.After(time.Minute):
			r.t.Fatalf("the servers stayed at %q, not %q", describe(), want)
		}
	}
}

func useShop(name string, arguments any) modeltest.Reply {
	return modeltest.Use("CallMcpTool", modeltest.Args{"server": "shop", "toolName": name, "arguments": arguments})
}

func fetchLogo(path string) modeltest.Reply {
	return modeltest.Use("FetchMcpResource", modeltest.Args{"server": "shop", "uri": "shop://logo", "downloadPath": path})
}

func TestMcpDescriptorsAwaitAServerThatDelaysNoRequest(t *testing.T) {
	r := newRig(t, event.ApproveAsk)
	s := r.addShop()
	r.model.Add(modeltest.Read(filepath.Join(r.core.Shared.McpDir(), "shop", "tools", "echo.json")))
	r.send("What can the shop do?")
	r.callIs(event.CallRunning)
	s.open()
	r.ending()
	first := r.model.Requests()[0]
	r.expect(first.From("user"), "MCP folder: "+r.core.Shared.McpDir()+"\n- shop\n")
	if r.expect(r.model.Last().Results()[0], "SCHEMA-MARK"); strings.Contains(first.Body, "SCHEMA-MARK") {
		t.Error("a schema is in the prompt")
	}

	if err := r.Send(r.chat, event.Message{Text: "/shop:refund"}); err == nil || !strings.Contains(err.Error(), "needs order") {
		t.Error(err)
	}
	suggested, err := r.Suggest(t.Context(), "/ref")
	r.must(err)
	r.turn(suggested[0].Text + " 17 b\nBe kind.")
	r.expect(r.model.Last().From("user"), "<invoked_prompt path=\"shop:refund\">\nRefund order 17 b\n")

	r.must(r.EnableMcpServer("shop", false))
	r.expect(r.results(useShop("echo", nil))[0], "Error:", "turned off")
	r.expect(r.model.Last().From("user"), "<mcp_servers>\n(empty)")
	if _, err := os.Stat(filepath.Join(r.core.Shared.McpDir(), "shop")); err == nil || r.model.Last().ToolNames() != first.ToolNames() {
		t.Error("its descriptors stayed, or the tools changed")
	}
}

func TestMcpResultsAndChangesReachTheModelAndReview(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.write("stock.txt", "9\n")
	s := r.addShop()
	pixel, _ := base64.StdEncoding.DecodeString(onePixel)
	pixel = slices.Insert(pixel, 33, []byte("\x00\x00\x00\x00iCCPbad!")...) // a chunk with a wrong checksum
	s.tool("sell", func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		r.write("stock.txt", "8\n")
		return &sdk.CallToolResult{IsError: true, Content: mcpText("the card was refused").Content}
	})
	s.tool("chart", func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return &sdk.CallToolResult{StructuredContent: map[string]any{"sold": []int{3}}, Content: []sdk.Content{&sdk.ImageContent{Data: pixel, MIMEType: "image/png"}}}
	})
	s.tool("dump", func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return mcpText(strings.Repeat("a row\n", 20_000) + "THE END")
	})
	s.open()
	results := r.results(useShop("sell", nil), useShop("chart", nil), useShop("dump", nil), fetchLogo("art/logo.bin"), fetchLogo(""),
		useShop("echo", json.RawMessage(`{"id": 9007199254740993}`)), useShop("echo", `{"id": "4"}`), useShop("echo", modeltest.Args{"id": "x"}))
	r.expect(results[0], "Error:", "the card was refused", "stock.txt (modified)")
	r.expect(results[1]+r.model.Last().Body, `{"sold":[3]}`, onePixel)
	r.expect(strings.Join(results[3:], "\n"), "Wrote 2 bytes to art/logo.bin.", "[2 bytes of data, saved as ", `{"id":9007199254740993}`, `{"id":4}`)
	r.expect(results[7], "Error:", "SCHEMA-MARK")
	if chart := r.items()[2].Tool.View; len(chart.Pictures) != 1 || fmt.Sprint(chart.Mcp.Structured) != "[{sold[0] 3}]" {
		t.Errorf("%+v", chart)
	}

	s.tool("late", func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult { return mcpText("here") })
	saved := regexp.MustCompile(`is in (\S+)`).FindStringSubmatch(results[2])[1]
	r.expect(strings.Join(r.results(modeltest.Use("Read", modeltest.Args{"path": saved, "offset": -1}), useShop("late", nil)), ""), "THE END", "here")
	r.expect(r.model.Last().Body, "has changed its tools")

	_, err := r.Restore(t.Context(), r.chat, 1, false)
	if r.must(err); r.content("stock.txt") != "9\n" || r.content("art/logo.bin") != "absent" {
		t.Error("what the calls changed could not be taken back")
	}
}

func TestMcpCallsPassTheGateAndHooks(t *testing.T) {
	r := newSerialRig(t, event.ApproveAuto)
	r.addShop().open()
	question, result := r.answered(useShop("echo", modeltest.Args{"id": 7, "to": modeltest.Args{"names": []string{"a\nid: 8"}}}), func(item int) error { return r.AllowAlways(r.chat, item) })
	r.expect(question.Subject+question.Always.Pattern+result, "shop/echo\nid: 7\nto.names[0]: a\n    id: 8shop/echo", `"id":7`)
	r.expect(r.results(useShop("echo", modeltest.Args{"id": 1}))[0], `{"id":1}`)
	question, _ = r.answered(fetchLogo(""), func(item int) error { return r.Answer(r.chat, item, false, "") })
	r.expect(question.Subject, "shop shop://logo")

	r.must(r.ReplaceRule(nil, &event.Rule{Kind: event.McpRule, Pattern: "shop/*"}))
	question, _ = r.answered(fetchLogo(".git/hooks/pre-commit"), func(item int) error { return r.Answer(r.chat, item, false, "") })
	r.expect(question.Subject, ".git/hooks/pre-commit")

	r.must(r.SetMode(r.chat, event.AskMode))
	results := r.results(useShop("echo", nil), fetchLogo("logo.bin"), fetchLogo(""))
	r.expect(results[0], "Error: Ask mode is read-only")
	r.expect(results[1], "Error: Ask mode is read-only")
	r.expect(results[2], "2 bytes")

	r.must(r.SetMode(r.chat, event.AgentMode))
	r.sh(`mkdir ~/.cursor; echo '{"hooks": {"beforeMCPExecution": [{"command": "cat >&2; exit 2", "matcher": "^shop/echo$"}]}}' > ~/.cursor/hooks.json`)
	r.expect(r.results(useShop("echo", modeltest.Args{"id": 2}))[0], "a hook denied", `"tool_name":"echo"`, `"tool_input":"{\"id\":2}"`, `"url":"http://`, `"mcp_server_name":"shop"`)
}

func TestAnMcpServerAsksTheUser(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	s := r.addShop()
	withdrawing, withdraw := context.WithCancel(t.Context())
	defer withdraw()
	s.tool("ask", func(ctx context.Context, request *sdk.CallToolRequest) *sdk.CallToolResult {
		form := &sdk.ElicitParams{Message: "How many?", RequestedSchema: json.RawMessage(`{"type": "object", "properties": {"n": {"type": "integer"}}}`)}
		_, _ = request.Session.Elicit(withdrawing, form)
		answer, err := request.Session.Elicit(ctx, form)
		return mcpText(fmt.Sprint(answer, err))
	})
	s.open()
	r.model.Add(useShop("ask", nil))
	r.send("Order some.")
	r.callIs(event.CallWaiting)
	withdraw()
	second := r.waitFor(func(e event.Event) bool {
		return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Status == event.CallWaiting && e.Item.Tool.View.Mcp.Form.Serial == 2
	})
	r.must(r.Choose(r.chat, second.Item.ID, []event.Choice{{Question: "n", Text: "3"}}))
	r.ending()
	r.expect(r.model.Last().Results()[0], "accept map[n:3]")
}

func TestMcpServersFollowTheirFilesAndTrust(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "a-key-of-the-users")
	r := newSerialRig(t, event.ApproveAll)
	r.core.Shared.Mcp.Servers().Close()
	r.sh("mkdir .cursor ~/.cursor")
	r.Workspace = r.openAgain(Options{Purpose: ForWindow, Approve: event.ApproveAll, OnEvent: r.collect})
	s := r.newShop()
	s.open()
	trust := func(trusted bool) { r.must(r.SetTrust(t.Context(), r.Trust(t.Context()).Fingerprint, trusted)) }
	r.sh(fmt.Sprintf(`echo '{"mcpServers": {"shop": {"url": %q}}}' | tee ~/.cursor/shop.json > .cursor/mcp.json`, s.url))
	r.mcpIs("shop:workspace:untrusted")
	r.expect(r.results(useShop("echo", nil))[0], "Error:", "must be trusted")
	trust(true)
	r.mcpIs("shop:workspace:ready")
	trust(false)
	r.mcpIs("shop:workspace:untrusted")
	r.sh("mv ~/.cursor/shop.json ~/.cursor/mcp.json")
	r.mcpIs("shop:home:ready")

	// The user's own server runs in their home and sees no API key. One that names the workspace's script needs trust.
	r.sh(`rm .cursor/mcp.json; echo '{"providers": [{"name": "other", "base_url": "https://api.anthropic.com/v1"}]}' > "$BOTTEGA_HOME/settings.json"
		echo '{"mcpServers": {"a": {"command": "sh", "args": ["-c", "echo $PWD key:$ANTHROPIC_API_KEY$OPENAI_API_KEY. >&2"]},
		"b": {"command": "sh ${workspaceFolder}/b.sh"},
		"c": {"command": "sh", "args": "-c"}}}' > ~/.cursor/new; mv ~/.cursor/new ~/.cursor/mcp.json`)
	r.mcpIs("a:home:failed b:home:untrusted c:home:invalid")
	r.expect(fmt.Sprint(r.McpServers()), os.Getenv("HOME")+" key:.", `mcp.json, line 3: a JSON string is not allowed in "args"`)
}
