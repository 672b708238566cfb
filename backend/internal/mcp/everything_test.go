package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/internal/testkit"
)

const everything = "mcp-server-everything"

// listenEverything starts the reference server with one of its HTTP transports, and gives its origin.
func listenEverything(t *testing.T, transport string) string {
	cmd := exec.Command(everything, transport)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "NODE_OPTIONS=--require ./testdata/loopback.cjs"}
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if port, found := strings.CutPrefix(lines.Text(), "port "); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return "http://127.0.0.1:" + port
		}
	}
	t.Fatal(everything + " did not listen")
	return ""
}

func TestTheReferenceServer(t *testing.T) {
	testkit.Program(t, everything)
	for name, define := range map[string]func(*testing.T) setting.McpDefinition{
		"stdio": func(*testing.T) setting.McpDefinition { return setting.McpDefinition{Command: everything + " stdio"} },
		"http": func(t *testing.T) setting.McpDefinition {
			return setting.McpDefinition{URL: listenEverything(t, "streamableHttp") + "/mcp"}
		},
		// The address does not end in /sse, so that the transport has to be found out.
		"sse": func(t *testing.T) setting.McpDefinition {
			return setting.McpDefinition{URL: listenEverything(t, "sse") + "/SSE"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t, define(t))
			checkResults(t, f)
			checkForms(t, f)
			checkResourcesAndPrompts(t, f)
		})
	}
}

func checkResults(t *testing.T, f *fixture) {
	expect(t, f.file("tools/echo.json"), `"name": "echo"`, `"inputSchema"`, `"message"`)
	expect(t, f.file("instructions.md"), "Everything")
	expect(t, f.call("echo", `{"message": "héllo 🙂"}`), "Echo: héllo 🙂")
	expect(t, f.call("get-sum", `{"a": "2", "b": 3, "c": null}`), "is 5")
	expect(t, f.call("get-sum", `{"a": "two", "b": 3}`), "Error: the arguments do not match", `"required":["a","b"]`)
	expect(t, f.call("get-summ", `{}`), "Error:", "Its tools are: echo, ")
	expect(t, f.call("get-roots-list", `{}`), "file://"+f.Root)

	image, err := f.try(t.Context(), "get-tiny-image", `{}`, Follower{})
	if must(t, err); image.Parts[1].MediaType != "image/png" || !strings.HasPrefix(string(image.Parts[1].Data), "\x89PNG") {
		t.Errorf("%+v", image)
	}
	weather, err := f.try(t.Context(), "get-structured-content", `{"location": "Chicago"}`, Follower{})
	must(t, err)
	expect(t, Text(weather.Structured), `"temperature":`)

	var progress event.McpProgress
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err = f.try(ctx, "trigger-long-running-operation", `{"duration": 100, "steps": 1000}`, Follower{Progress: func(p event.McpProgress) { progress = p; stop() }})
	if !errors.Is(err, context.Canceled) || progress.Done < 1 || progress.Total != 1000 {
		t.Errorf("%v after %+v", err, progress)
	}
}

func checkForms(t *testing.T, f *fixture) {
	var forms []event.McpForm
	wrong := map[string]string{"integer": "101", "email": "ada", "number": "1,5", "birthdate": "1/2/1990", "untitledMultipleSelectEnum": "Guitar Piano Violin Bass"}
	right := map[string]string{"name": "Ada", "integer": " 7 ", "email": "ada@example.com", "number": "", "birthdate": "", "untitledMultipleSelectEnum": "Bass", "check": "false"}
	filled := textOf(f.try(t.Context(), "trigger-elicitation-request", `{}`, answering(&forms, wrong, right)))
	expect(t, filled, "Name: Ada", `"integer": 7`, `"check": false`, `"number": 3.14`, `"titledSingleSelectEnum": "hero-1"`)
	expect(t, fmt.Sprint(forms[1].Fields), "This field is required.", "a whole number of 1 to 100.", "must be an email address", "must be a date", "must be a number",
		"must be a choice of 1 to 3 options", "{hero-3 Wonder Woman}", "{pet-2 Dogs}")
	expect(t, f.call("trigger-elicitation-request", `{}`), "declined")

	forms = nil
	visit := `{"url": "https://example.com/pay", "errorPath": true}`
	if expect(t, textOf(f.try(t.Context(), "trigger-url-elicitation", visit, answering(&forms))), "completed"); len(forms) != 2 || forms[1].URL != "https://example.com/pay" {
		t.Errorf("%+v", forms)
	}
	expect(t, f.call("trigger-url-elicitation", visit), "Error:", "first needs the user to visit")
	expect(t, textOf(f.try(t.Context(), "trigger-url-elicitation", `{"url": "file:///etc/passwd"}`, answering(&forms))), "declined")
}

func checkResourcesAndPrompts(t *testing.T, f *fixture) {
	expect(t, f.file("resources.json"), `"uri": "demo://`, `"uriTemplate": "demo://resource/dynamic/text/{resourceId}"`)
	expect(t, textOf(f.Read(t.Context(), "it", "demo://resource/dynamic/text/1", Follower{})), "Resource 1")
	expect(t, textOf(f.Read(t.Context(), "it", "demo://none", Follower{})), "Error:", "not found")

	expect(t, fmt.Sprint(f.Prompts()), "/it:args-prompt  city [state] · A prompt with two")
	for line, want := range map[string]string{
		`Paris`: "in Paris?", `"San Jose" Santa Clara`: "in San Jose, Santa Clara?", `state=Utah Moab's city`: "in Moab's city, Utah?",
		`city="A = B"`: "in A = B?", ``: "Error: it needs city",
	} {
		parts, _, err := f.Prompt(t.Context(), "it:args-prompt", line, false)
		expect(t, textOf(Result{Parts: parts}, err), want)
	}
	for word, want := range map[string]bool{"it/simple-prompt": true, "simple-prompt": true, "it:none": false, "usr/bin": false} {
		if _, found, err := f.Prompt(t.Context(), word, "", true); found != want || err != nil {
			t.Errorf("/%s: %v, %v", word, found, err)
		}
	}
}
