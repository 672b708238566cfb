package agent

import (
	"context"
	"strings"
	"sync"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// lenientHost permits every call.
type lenientHost struct{ Host }

func (lenientHost) Record(llm.Message) error                       { return nil }
func (lenientHost) Polls(tool.Effects) bool                        { return false }
func (h lenientHost) Begin(llm.Call) Progress                      { return h }
func (lenientHost) PermitMore(context.Context, tool.Effects) error { return nil }
func (lenientHost) Permit(context.Context, tool.Call) error        { return nil }
func (lenientHost) Update(event.ToolView)                          {}
func (lenientHost) End(result tool.Result, _ error) tool.Result    { return result }

func TestReadsAndTasksRunTogetherAndTheRestKeepTheirPlace(t *testing.T) {
	var together, tasks sync.WaitGroup
	together.Add(2)
	tasks.Add(2)
	content := "old"
	define := func(name string, effects tool.Effects, run func() string) tool.Tool {
		return tool.Define(name, "", func(struct{}) (tool.Call, error) {
			return tool.Call{Effects: effects, Run: func(context.Context, func(event.ToolView)) (tool.Result, error) {
				return tool.Result{Text: name + ":" + run()}, nil
			}}, nil
		})
	}
	reads := tool.Effects{Reads: []string{"/a"}}
	meet := func() string { together.Done(); together.Wait(); return content } // never returns if run alone
	loop := Loop{Host: lenientHost{}, Tools: []tool.Tool{
		define("first", reads, meet), define("second", reads, meet),
		define("write", tool.Effects{Writes: []string{"/a"}}, func() string { content = "new"; return "" }),
		define("third", reads, func() string { return content }),
		define("task1", tool.Effects{Delegates: true}, func() string { tasks.Done(); tasks.Wait(); content += "est"; return "" }),
		define("between", tool.Effects{}, func() string { return content }),
		define("task2", tool.Effects{Delegates: true}, func() string { tasks.Done(); tasks.Wait(); return "" }),
		define("after", reads, func() string { return content }),
		define("crash", reads, func() string { panic("oops") }),
	}}
	var calls []llm.Call
	for _, each := range loop.Tools {
		calls = append(calls, llm.Call{Name: each.Spec.Name})
	}
	err := loop.answer(t.Context(), calls)
	var results []string
	for _, message := range loop.History {
		results = append(results, message.Text)
	}
	if got := strings.Join(results, " "); err != nil || !strings.HasPrefix(got, "first:old second:old write: third:new task1: between:new task2: after:newest Error: crash crashed") {
		t.Errorf("%s, %v", got, err)
	}
}
