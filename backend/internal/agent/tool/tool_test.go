package tool

import (
	"reflect"
	"strings"
	"testing"
)

type sample struct {
	Path  string   `json:"path" jsonschema:"Where."`
	Limit *int     `json:"limit,omitempty"`
	Fold  bool     `json:"-i,omitempty"`
	Tags  []string `json:"tags,omitempty"`
}

func prepare(arguments string) (got sample, err error) {
	_, err = Define("Sample", "", func(args sample) (Call, error) {
		got = args
		return Call{}, nil
	}).Prepare(arguments)
	return got, err
}

func TestObviousMistakesAreCorrected(t *testing.T) {
	for arguments, want := range map[string]sample{
		`{"path":"a","limit":"7","-i":"true"}`:   {Path: "a", Limit: new(7), Fold: true},
		`{"path":"a","limit":null,"other":null}`: {Path: "a"},
		`{"filePath":"a","ignore_case":true}`:    {Path: "a", Fold: true},
		`{"Path":"a","file":"a"}`:                {Path: "a"},
		`{"path":"a","limit":"","tags":""}`:      {Path: "a"},
		`"{\"path\":\"a\"}"`:                     {Path: "a"},
		`{"path":"a","tags":"x"}`:                {Path: "a", Tags: []string{"x"}},
		`{"path":"","limit":2.0,"tags":"[]"}`:    {Limit: new(2), Tags: []string{}},
		`{"path":"a","tags":"[\"x\",\"y\"]"}  `:  {Path: "a", Tags: []string{"x", "y"}},
	} {
		if got, err := prepare(arguments); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", arguments, got, err)
		}
	}
}

func TestErrorsNameTheCauseAndTheArguments(t *testing.T) {
	for arguments, cause := range map[string]string{
		``:                            `"path" is missing`,
		`{"path":null}`:               `"path" is missing`,
		`{"path": `:                   "not valid JSON",
		`["a"]`:                       "must be a JSON object",
		`{"path":"a","dry_run":true}`: `no argument "dry_run"`,
		`{"path":"a","-I":true}`:      `no argument "-I"`,
		`{"path":"a","file":"b"}`:     "different values",
		`{"path":3}`:                  `"path" must be of type string`,
		`{"path":"a","limit":1.5}`:    `"limit" must be of type integer`,
		`{"path":"a","limit":"NaN"}`:  `"limit" must be of type integer`,
	} {
		_, err := prepare(arguments)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "{path: string, limit?: integer") {
			t.Errorf("%s: got %v", arguments, err)
		}
	}
}

func TestSchemaHasSingleTypes(t *testing.T) {
	schema := string(Define("Sample", "", func(sample) (Call, error) { return Call{}, nil }).Spec.Parameters)
	if strings.Contains(schema, "null") || !strings.Contains(schema, `"required":["path"]`) || !strings.Contains(schema, "Where.") {
		t.Error(schema)
	}
}

func TestNamesInsideAListAreCheckedToo(t *testing.T) {
	type outer struct {
		Items []sample       `json:"items"`
		Free  map[string]any `json:"free,omitempty"`
	}
	nested := Define("Nested", "", func(outer) (Call, error) { return Call{}, nil })
	call, err := nested.Prepare(`{"items":[{"file":"a"}],"free":{"file":null}}`)
	if want := `{"free":{"file":null},"items":[{"path":"a"}]}`; err != nil || call.Arguments != want {
		t.Errorf("got %s, %v", call.Arguments, err)
	}
	if _, err = nested.Prepare(`{"items":[{"path":"a","other":1},{"path":"b"}]}`); err == nil || !strings.Contains(err.Error(), `no argument "other"`) {
		t.Errorf("got %v", err)
	}
}
