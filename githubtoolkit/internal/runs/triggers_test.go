package runs

import (
	"strings"
	"testing"
)

func TestParseTriggers(t *testing.T) {
	const dry = "on: push, workflow_dispatch\ninput dry, boolean, default \"false\""
	for file, want := range map[string]string{
		"on: push":                              "on: push",
		"\ufeff'on': [push, release]\r\n":       "on: push, release",
		"on:\n  workflow_dispatch:\n  push: {}": "on: push, workflow_dispatch",
		"on:\n  push:\n  workflow_dispatch:\n    inputs:\n      dry: {type: boolean, default: false}":     dry,
		"x: &i {dry: {type: boolean, default: false}}\non: {push: null, workflow_dispatch: {inputs: *i}}": dry,
	} {
		if on, err := parseTriggers([]byte(file)); err != nil || on.String() != want {
			t.Errorf("%q: %q, %v", file, on, err)
		}
	}
}

func FuzzParseTriggers(f *testing.F) {
	f.Add("on: {workflow_dispatch: {inputs: {a: {required: true}, b: {type: choice, options: [1, x]}}}}")
	f.Add("on: [workflow_dispatch]")
	f.Fuzz(func(t *testing.T, file string) {
		if on, err := parseTriggers([]byte(file)); err == nil && on.check(nil) == nil && !strings.Contains(on.String(), dispatchEvent) {
			t.Errorf("%q may be dispatched", on)
		}
	})
}
