// Package browser has the tools of the browser-use subagent. Each is one step of its browser.
package browser

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
	"bottega/backend/internal/workspace"
)

const (
	// summarySize is how much of the tree follows an action, and pageSize how much is given on request.
	summarySize = 12_000
	pageSize    = 35_000
	maxSubject  = 120
	maxAddress  = 500
)

//go:embed descriptions/*.md
var descriptions embed.FS

// driver is a browser, and what the model has seen of it in this turn. Its calls run one at a time.
type driver struct {
	browser *browser.Browser
	files   *workspace.Workspace
	// tree is the page as it was last read, and shown as the model last got it.
	tree, shown string
	// size limits the running call's output. It is less than pageSize for a model with a small context window.
	size int
}

// Tools makes the tools that drive one browser.
func Tools(b *browser.Browser, files *workspace.Workspace) []tool.Tool {
	d := &driver{browser: b, files: files}
	return []tool.Tool{
		define(d, "Navigate", navigate), define(d, "Snapshot", d.snapshot), define(d, "Click", d.click), define(d, "Hover", d.hover),
		define(d, "Type", d.typeText), define(d, "Select", d.choose), define(d, "Press", press), define(d, "Scroll", d.scroll),
		define(d, "Wait", wait), define(d, "Dialog", dialog), define(d, "Tabs", tabs), define(d, "Resize", resize),
		define(d, "Screenshot", d.screenshot), define(d, "Console", d.console), define(d, "Allow", allow),
		define(d, "Inspect", d.inspect), define(d, "Drag", d.drag), define(d, "Upload", d.upload),
	}
}

// action is a parsed call.
type action struct {
	// subject says in a few words what it acts on.
	subject string
	// visits is the site that it names, if any.
	visits *tool.WebUse
	// reads are the files that it gives the page.
	reads []string
	do    func(*browser.Step) error
	// show adds to the result instead of the summary of the tree. The text that it returns comes from the page, and is untrusted.
	show func(browser.Report, *tool.Result) (string, error)
}

func define[A any](d *driver, name string, understand func(A) (action, error)) tool.Tool {
	description, err := descriptions.ReadFile("descriptions/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return tool.Define(tool.BrowserPrefix+name, string(description), func(args A) (tool.Call, error) {
		a, err := understand(args)
		call := tool.Call{View: event.ToolView{Kind: event.BrowserView, Subject: clip.Line(a.subject, maxSubject)}}
		call.Effects.Reads, call.Effects.Alone = a.reads, len(a.reads) > 0
		if a.visits != nil {
			if a.visits.Site = d.browser.Locate(a.visits.Site); !d.browser.Granted(a.visits.Site) {
				call.Effects.Web = a.visits
			}
		}
		call.Run = func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
			return d.conceal(d.run(ctx, a, call.View))
		}
		return call, err
	})
}

// conceal redacts the user's passwords from a call's output.
func (d *driver) conceal(result tool.Result, err error) (tool.Result, error) {
	texts := []*string{&result.Text, &result.View.Subject, &result.View.Detail, &result.View.Output}
	for n := range result.View.Links {
		texts = append(texts, &result.View.Links[n].URL, &result.View.Links[n].Title)
	}
	for _, text := range texts {
		*text = d.browser.Conceal(*text)
	}
	if err != nil && d.browser.Conceal(err.Error()) != err.Error() {
		err = errors.New(d.browser.Conceal(err.Error()))
	}
	return result, err
}

func (d *driver) run(ctx context.Context, a action, view event.ToolView) (tool.Result, error) {
	d.size = min(pageSize, tool.PageSize(ctx))
	purpose := "opens the browser at"
	if a.visits != nil {
		purpose = a.visits.Purpose
	}
	report, err := d.browser.Do(ctx, tool.PermitOf(ctx).Visits(purpose), func(s *browser.Step) error {
		if a.visits != nil {
			s.Grant(a.visits.Site)
		}
		return a.do(s)
	})
	if err != nil {
		return tool.Result{}, err
	}
	address := clip.Line(report.URL, maxAddress)
	view.Links, view.Output = []event.WebLink{{URL: address, Title: report.Title}}, strings.Join(slices.Concat(report.Problems, report.Notes), "\n")
	result, show := tool.Result{View: view}, a.show
	if report.Skipped {
		report.Notes = append(report.Notes, "The user took over the browser and has handed it back, so this call was not run. Continue from the page as it is now.")
	}
	if show == nil || report.Skipped {
		show = d.describePage
	}
	shown, err := show(report, &result)
	page := []string{"URL: " + address + "\nTitle: " + report.Title, section("Tabs", report.Tabs), section("New errors", report.Problems), shown}
	if report.Dialog != "" {
		page, result.Text = append(page[:3], "Dialog: "+report.Dialog), "A dialog is open. Answer it with BrowserDialog."
		result.View.Detail = report.Dialog
	} else {
		d.tree = report.Tree
	}
	result.Text = join("\n", slices.Concat([]string{web.Quote(join("\n\n", page)), result.Text}, report.Notes))
	return result, err
}

func join(separator string, parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func section(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + ":\n" + strings.Join(lines, "\n")
}

func (d *driver) describePage(report browser.Report, result *tool.Result) (string, error) {
	if report.Dialog != "" {
		return "", nil
	}
	before, size := d.shown, min(summarySize, d.size)
	if d.shown = report.Tree; report.Tree == before && before != "" {
		result.Text = "The tree has not changed."
		return "", nil
	}
	if changes := changesOf(before, report.Tree); len(changes) < min(len(report.Tree), size) {
		result.Text = "The rest of the tree has not changed."
		return changes, nil
	}
	return pageOf(report.Tree, 1, size, result)
}

// pageOf returns the tree from a line on, counted from 1, and says in the result how to get more.
func pageOf(tree string, first, size int, result *tool.Result) (string, error) {
	lines := slices.Collect(strings.Lines(tree))
	if len(lines) == 0 {
		result.Text = "The page is empty."
		return "", nil
	} else if first > len(lines) {
		return "", fmt.Errorf("the tree has only %d lines. Give a smaller offset", len(lines))
	}
	shown := web.Head(strings.Join(lines[first-1:], ""), size)
	if last := first - 1 + max(strings.Count(shown, "\n"), 1); last < len(lines) {
		result.Text = fmt.Sprintf("These are lines %d-%d of %d. For more, call BrowserSnapshot with offset %d.", first, last, len(lines), last+1)
	}
	return shown, nil
}

// name is how the last tree called an element, such as `button "Save"`.
func (d *driver) name(ref string) string {
	before, _, found := strings.Cut(d.tree, " ["+strings.Trim(ref, "[] ")+"]")
	if !found {
		return ref
	}
	return strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " -")
}
