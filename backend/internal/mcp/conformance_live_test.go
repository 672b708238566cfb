//go:build live

package mcp

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

const suiteDir = "../../../build/peers/conformance"

// unsupported are the scenarios that must be seen to fail: those of extensions to the protocol.
var unsupported = regexp.MustCompile(`client-credentials|cross-app-access`)

// TestLiveConformance has the protocol's own suite start this test binary as its client, once for each scenario.
func TestLiveConformance(t *testing.T) {
	if scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO"); scenario != "" {
		playClient(t, scenario, flag.Arg(0))
		return
	}
	run := func(program string, args ...string) (string, error) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = suiteDir, append(os.Environ(), "NO_COLOR=1")
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	suite := func(args ...string) (string, error) {
		return run("node", append([]string{"--import", "./node20.mjs", filepath.Join("node_modules", "@modelcontextprotocol", "conformance", "dist", "index.js")}, args...)...)
	}
	if output, err := run("npm", "ci", "--no-audit", "--no-fund"); err != nil {
		t.Fatal(err, output)
	}
	self, err := os.Executable()
	must(t, err)
	listed, err := suite("list", "--client")
	scenarios := regexp.MustCompile(`(?m)^\s+- (\S+)`).FindAllStringSubmatch(listed, -1)
	if err != nil || len(scenarios) == 0 {
		t.Fatal(err, listed)
	}
	for _, match := range scenarios {
		t.Run(match[1], func(t *testing.T) {
			output, err := suite("client", "--scenario", match[1], "--command", self+" -test.run=TestLiveConformance")
			t.Log(regexp.MustCompile(`Passed: .*`).FindString(output))
			if passed := err == nil && strings.Contains(output, ", 0 failed, 0 warnings"); passed == unsupported.MatchString(match[1]) {
				t.Errorf("passed: %v\n%s", passed, output)
			}
		})
	}
}

// playClient is a user who adds the server, signs in when asked, and has each tool called.
func playClient(t *testing.T, scenario, address string) {
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given)
	if scenario == "auth/basic-cimd" {
		given.ID = "https://conformance-test.local/client-metadata.json"
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	f := start(t, setting.McpDefinition{URL: address, Auth: &setting.McpAuth{ClientID: given.ID, ClientSecret: given.Secret, Port: free.Addr().(*net.TCPAddr).Port}})
	for range 3 {
		server := f.until(func(s event.McpServer) bool { return s.State != event.McpStarting })
		for _, tool := range server.Tools {
			arguments := map[bool]string{true: `{"a": 5, "b": 3}`, false: `{}`}[tool.Name == "add_numbers"]
			fmt.Println(textOf(f.try(t.Context(), tool.Name, arguments, answering(new([]event.McpForm), nil))))
		}
		if server = f.Describe().Servers[0]; server.State != event.McpNeedsSignIn {
			fmt.Println(server.State, server.Problem)
			return
		}
		page, err := f.SignIn(t.Context(), "it")
		if err != nil {
			fmt.Println(err)
			return
		}
		browse(t, page)
		f.until(func(s event.McpServer) bool { return s.SignInURL == "" })
	}
}
