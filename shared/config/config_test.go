package config_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/config"
)

type settings struct {
	Mode       string            `json:"mode" enum:"warn,block" default:"warn"`
	Limit      int               `json:"limit" min:"1" max:"100" default:"30"`
	On         bool              `json:"on" default:"true"`
	Paths      []string          `json:"paths" default:"[a, b]"`
	LedgerPath string            `json:"ledgerPath"`
	Token      string            `json:"token" secret:"true"`
	Env        map[string]string `json:"env"`
}

func (s *settings) Validate() error {
	if s.LedgerPath == "/" {
		return errors.New("ledgerPath must name a file")
	}
	return nil
}

func TestDecode(t *testing.T) {
	for data, change := range map[string]func(*settings){
		``:                              func(*settings) {},
		`null`:                          func(*settings) {},
		`{"mode": null, "paths": null}`: func(*settings) {},
		`{"on": false, "paths": []}`:    func(s *settings) { s.On, s.Paths = false, []string{} },
		`{"Mode": " BLOCK "}`:           func(s *settings) { s.Mode = "block" },
		`{"limit": "50", "on": "No"}`:   func(s *settings) { s.Limit, s.On = 50, false },
		`{"paths": "src/**"}`:           func(s *settings) { s.Paths = []string{"src/**"} },
		`{"env": {"A": "1", "a": "2"}}`: func(s *settings) { s.Env = map[string]string{"A": "1", "a": "2"} },
	} {
		want := settings{Mode: "warn", Limit: 30, On: true, Paths: []string{"a", "b"}}
		change(&want)
		if got, err := config.Decode[settings]([]byte(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Decode(%s) = %+v, %v; want %+v", data, got, err, want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		`{"mode": "loud"}`:                  `mode is "loud", but must be one of warn, block`,
		`{"limit": 0}`:                      `limit is 0, but must be a whole number from 1 to 100`,
		`{"limit": 1.5}`:                    `limit is 1.5, but must be a whole number`,
		`{"limit": "NaN"}`:                  `limit is "NaN", but must be a whole number`,
		`{"on": "maybe"}`:                   `on is "maybe", but must be true or false`,
		`{"paths": ["a", null]}`:            `paths item 2 is null, but must be text`,
		`{"env": {"A": 1}}`:                 `env.A is 1, but must be text`,
		`{"limt": 3}`:                       `unknown key "limt"; did you mean "limit"?`,
		`{"ledger": "x"}`:                   `did you mean "ledgerPath"?`,
		`{"ledger_path": "x"}`:              `did you mean "ledgerPath"?`,
		`{"mode": "warn", "MODE": "block"}`: `mode is given twice`,
		`{"ledgerPath": "/"}`:               `ledgerPath must name a file`,
		`{"token": ["hunter2"]}`:            `token must be text`,
		`{"tokn": "hunter2"}`:               `did you mean "token"?`,
		`["hunter2"]`:                       `expected a mapping`,
	} {
		_, err := config.Decode[settings]([]byte(data))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Decode(%s) gave %v; want %q and no secret", data, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"mode": "BLOCK", "limit": "7", "paths": "a", "env": {"k": "v"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := config.Decode[settings](data)
		if err == nil && (got.Limit < 1 || got.Limit > 100 || got.Mode != "warn" && got.Mode != "block") {
			t.Errorf("accepted %+v", got)
		}
	})
}

func Example() {
	type Config struct {
		Mode string `json:"mode" enum:"warn,block" default:"warn" doc:"What to do."`
	}
	c, _ := config.Decode[Config](nil)
	fmt.Println(c.Mode)
	_, err := config.Decode[Config](json.RawMessage(`{"mod": "block"}`))
	fmt.Println(err)
	fmt.Print(config.Table[Config]())
	// Output:
	// warn
	// unknown key "mod"; did you mean "mode"? The keys are mode
	// | Key | Allowed | Default | Meaning |
	// |---|---|---|---|
	// | `mode` | one of warn, block | `"warn"` | What to do. |
}
