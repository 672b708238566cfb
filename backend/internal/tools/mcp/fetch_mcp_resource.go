package mcp

import (
	"context"

	"bottega/backend/internal/review/reviewapi"

	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/mcp"
	"bottega/backend/internal/review"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

// for the description

//go:embed fetch_mcp_resource.md
var fetchDescription string

// maxReplaced is the largest file that a download replaces.
const maxReplaced = 50 << 20

type fetchArguments struct {
	Server       string `json:"server"`
	URI          string `json:"uri"`
	DownloadPath string `json:"downloadPath,omitempty" jsonschema:"Saves it to this file instead of returning it."`
}

// FetchMcpResource makes the tool that reads a server's resources.
func FetchMcpResource(servers *mcp.Set, ws *workspace.Workspace, writer *review.Writer, await Await) tool.Tool {
	return tool.Define("FetchMcpResource", fetchDescription, func(args fetchArguments) (call tool.Call, err error) {
		shown := event.McpCall{Server: args.Server, Resource: args.URI}
		call.View = viewOf(shown)
		if strings.TrimSpace(args.URI) == "" {
			return call, errors.New("the uri is empty. Take one from the server's resources.json")
		}
		plan, err := servers.Plan(args.Server, "", nil)
		if err != nil {
			return call, err
		}
		call.Effects.Mcp = &tool.McpUse{Server: plan.Server, Shown: args.URI}
		var target string
		if strings.TrimSpace(args.DownloadPath) != "" {
			if target, err = ws.Resolve(locate.Meant(ws, args.DownloadPath)); err != nil {
				return call, err
			}
			call.Effects.Writes = []string{target}
			call.Effects.Mcp.Shown += "\nsaved as " + args.DownloadPath
		}
		call.Run = func(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
			answer, err := servers.Read(ctx, plan.Server, args.URI, follower(shown, await, update))
			switch {
			case err != nil:
				return tool.Result{}, defused{err}
			case target == "":
				return present(servers, shown, answer), nil
			}
			name, _ := ws.Rel(target)
			return download(ctx, writer, target, name, answer.Parts, viewOf(shown))
		}
		return call, nil
	})
}

func download(ctx context.Context, writer *review.Writer, target, name string, parts []mcp.Part, view event.ToolView) (tool.Result, error) {
	if len(parts) != 1 {
		return tool.Result{}, fmt.Errorf("the resource has %d parts, and a file takes one. Fetch it without downloadPath", len(parts))
	}
	edit := review.Edit{Path: target, After: append([]byte(parts[0].Text), parts[0].Data...)}
	link, outcome := event.FileLink{Path: name, Status: reviewapi.FileModified}, ", replacing its contents"
	switch info, err := os.Stat(target); {
	case errors.Is(err, fs.ErrNotExist):
		edit.Create, link.Status, outcome = true, reviewapi.FileAdded, ""
	case err != nil:
		return tool.Result{}, err
	case !info.Mode().IsRegular() || info.Size() > maxReplaced:
		return tool.Result{}, fmt.Errorf("%s is not a regular file of at most %d MB. Give another downloadPath", name, maxReplaced>>20)
	default:
		if edit.Before, err = os.ReadFile(target); err != nil {
			return tool.Result{}, err
		}
	}
	if err := writer.Write(ctx, []review.Edit{edit}); err != nil {
		return tool.Result{}, err
	}
	view.Files = []event.FileLink{link}
	return tool.Result{Text: fmt.Sprintf("Wrote %d bytes to %s%s.", len(edit.After), name, outcome), View: view}, nil
}
