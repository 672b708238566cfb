package protocol

import "encoding/json"

// TsserverResponse is the TypeScript compiler's own answer on a file's diagnostics.
type TsserverResponse struct {
	Success bool
	Body    []struct {
		// Lines and offsets count from 1.
		Start, End     struct{ Line, Offset int }
		Text, Category string
		Code           json.RawMessage
	}
}

// Diagnostics returns them in the protocol's form.
func (r TsserverResponse) Diagnostics() (all []Diagnostic) {
	severities := map[string]int{"error": 1, "warning": 2, "message": 3, "suggestion": 4}
	for _, d := range r.Body {
		where := Range{Position{d.Start.Line - 1, d.Start.Offset - 1}, Position{d.End.Line - 1, d.End.Offset - 1}}
		all = append(all, Diagnostic{Range: where, Severity: severities[d.Category], Code: d.Code, Source: "ts", Message: d.Text})
	}
	return all
}
