//go:build e2e && linux

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func useEverything(tool string, arguments modeltest.Args) modeltest.Reply {
	return modeltest.Use("CallMcpTool", modeltest.Args{"server": "everything", "toolName": tool, "arguments": arguments})
}

func TestAnMcpServerIsAddedCalledAndRemoved(t *testing.T) {
	locked := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/register" {
			w.WriteHeader(http.StatusCreated)
			fmt.Fprint(w, `{"client_id": "ours"}`)
			return
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer locked.Close()
	p := newProject(t, nil,
		useEverything("get-structured-content", modeltest.Args{"location": "Chicago"}),
		useEverything("get-tiny-image", nil),
		useEverything("trigger-elicitation-request", nil),
		useEverything("trigger-url-elicitation", modeltest.Args{"url": locked.URL + "/pay"}),
		useEverything("trigger-long-running-operation", modeltest.Args{"duration": 300, "steps": 1000}))
	p.setSettings(`{"theme": "dark", "approve": "auto", "mcp_servers": {"orders": {"command": "orders-server"}, "tracker": {"url": "` + locked.URL + `"}}}`)
	// It stands in for the system's browser.
	must(t, os.WriteFile(filepath.Join(p.home, "xdg-open"), []byte("#!/bin/sh\necho \"${1%%&*}\" > '"+p.dir+"/opened'\n"), 0o755))
	p.env = append(p.env, "PATH="+p.home+":"+os.Getenv("PATH"))
	w := p.open()
	w.see(".mcp-status", "1 not signed in, 1 failed")
	w.clickOn(".mcp-status")
	w.see("[aria-label=orders]", "Failed", "was not found")
	w.see("[aria-label=tracker]", "Sign-in required")
	w.shots("mcp-trouble")
	w.click("Sign in to tracker")
	p.waitForFile("opened", locked.URL+"/authorize?client_id=ours\n")
	w.click("Cancel")
	w.seeNo("[aria-label=tracker]", "Finish signing in")
	w.click("Add a server")
	w.fill("Name", "everything")
	w.click("Save")
	w.see(".notice.error", "needs a")
	w.fill("Command", "mcp-server-everything stdio")
	w.press("Enter")
	w.click("Details of everything")
	w.see("[aria-label=everything]", "Ready")
	w.click("Log")
	w.see(".mcp-log", "STDIO", "Ready, with")
	w.click("Tools")
	w.see("[aria-label=everything]", "echo", "/everything:args-prompt")
	w.click("Use orders in this folder")
	w.see("[aria-label=orders]", "Off")
	w.click("Remove tracker")
	w.click("Remove")
	w.seeNo(".mcp-page", "tracker")
	w.click("Close")

	w.fill("Message", "/args")
	w.see(".suggestions", "everything:args-prompt", "city [state]")
	w.press("Tab")
	w.see("[aria-label=Message]", "/everything:args-prompt ")
	w.typeText("Chicago\n")
	w.see(".approval", "everything/get-structured-content", "location: Chicago")
	w.shots("mcp-approval")
	p.setSettings(`{"theme": "dark", "approve": "all", "mcp_servers": {"everything": {"command": "mcp-server-everything", "args": ["stdio"]}}}`)
	w.click("Allow")
	w.see("[aria-label=Result]", "temperature", "humidity")
	w.until(`document.querySelector("img[alt^='Image from everything']")?.naturalWidth > 0`)

	w.fill("Integer", "400")
	w.click("Answer")
	w.see(".mcp-form", "This field is required", "a whole number of 1 to 100")
	w.shots("mcp-form")
	w.fill("String", "Ada")
	w.fill("Integer", "4\n")
	w.see(".mcp-text", "Name: Ada", "Favorite Integer: 4")
	w.see(".mcp-form", "asks you to visit "+locked.Listener.Addr().String())
	w.click("Open the page")
	p.waitForFile("opened", locked.URL+"/pay\n")
	w.click("Continue")
	w.see(".mcp-text", "User completed")
	w.see(".mcp-progress", "of 1,000")
	w.shots("mcp-cards")
	w.click("Stop")
	w.idle()
	if !strings.Contains(p.model.Requests()[0].Body, "What's weather in Chicago?") {
		t.Error("the prompt did not reach the model")
	}
}
