package raw

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzAPathStaysUnderTheRoot(f *testing.F) {
	for _, seed := range []string{"/repos/o/r/labels/a b%2Fc?x=1", "a/%2e%2e/b", "//host/x", "@host/x"} {
		f.Add(seed)
	}
	root, _ := url.Parse("https://ghe.test/api/v3/")
	f.Fuzz(func(t *testing.T, text string) {
		path, _, err := parsePath(text)
		if err != nil {
			return
		}
		u, err := root.Parse(root.String() + string(path))
		if err != nil || u.Host != root.Host || u.RequestURI() != root.Path+string(path) || strings.Contains(u.Path+"/", "/../") {
			t.Errorf("%q became %v, %v", text, u, err)
		}
	})
}

func FuzzAQueryMeansTheSameOnceEncoded(f *testing.F) {
	for _, seed := range []string{"?a=1&b=x y&c=100%", `{"a":[1,true,null]}`, "{viewer{login}}", "=&&="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		query, err := parseQuery(text)
		if again, errAgain := parseQuery(query.Encode()); err == nil && (errAgain != nil || again.Encode() != query.Encode()) {
			t.Errorf("%q gave %q, then %q, %v", text, query, again, errAgain)
		}
	})
}
