package jsontree

import (
	"encoding/json"
	"fmt"
	"testing"
)

func parse(source string) Object { return Of(json.RawMessage(source)) }

func TestMerge(t *testing.T) {
	object := parse(`{"kept": 9007199254740993, "gone": 1, "list": [1, 2], "inner": {"a": 1, "b": 2}}`)
	Merge(object, parse(`{"gone": null, "list": [3], "inner": {"a": null, "c": 3}, "empty": {"a": null}, "new": {"a": 1}}`))
	if got, want := Text(object), `{"inner":{"b":2,"c":3},"kept":9007199254740993,"list":[3],"new":{"a":1}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDiff(t *testing.T) {
	before := parse(`{"same": [1], "null": null, "empty": {}, "gone": {"a": {"b": 1}}, "kind": false, "n": 1}`)
	after := Object{"same": []int{1}, "kind": Object{}, "n": 2, "new": "x"}
	if got, want := fmt.Sprint(Diff(before, after)), "[{gone.a.b 1 <nil>} {kind false map[]} {n 1 2} {new <nil> x}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPaths(t *testing.T) {
	object := parse(`null`)
	Set(object, "a.b.c", 1)
	Set(object, "a.d", "x")
	if Text(At(object, "a.b")) != `{"c":1}` || Text(Get(object, "a.d")) != "x" || Text(Get(object, "a.d.e")) != "unset" {
		t.Errorf("got %s", Text(object))
	}
}
