package locate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/api"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		" o/r.js\n":                             "{ false o r.js []}",
		"github.com/o/r":                        "{github.com false o r []}",
		"ghe.example.test:8443/o/r":             "{ghe.example.test:8443 false o r []}",
		"https://GitHub.com/o/r/pull/7?w=1#top": "{github.com false o r [pull 7]}",
		"git@work:o/r.git":                      "{work true o r []}",
		"work:123/r":                            "{work true 123 r []}",
		"ssh://git@github.com:22/o/.github.git": "{github.com true o .github []}",
	} {
		if got, err := Parse(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "r", "/o/r", "../user", "o/..", "o/r/x", "o/r#1", "o/r?x", "o/r s", "o/%2e%2e", "o/.git", "-o/r", `C:\o\r`,
		"https://github.com/o", "https://github.com/o/r/../../x/y", "file:///o/r", "ssh://-oProxyCommand=x/o/r", "git@-G:o/r",
	} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("git@work:o/r.git")
	f.Add("https://github.com/o/r/pull/7")
	f.Fuzz(func(t *testing.T, text string) {
		a, err := Parse(text)
		if path := api.At(a.Owner, a.Name); err == nil && (path.Check() != nil || string(path) != a.Owner+"/"+a.Name || strings.HasPrefix(a.Host, "-")) {
			t.Errorf("%q gave %v", text, a)
		}
	})
}
