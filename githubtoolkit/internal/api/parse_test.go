package api

import (
	"net/http"
	"strings"
	"testing"
)

func TestConfigured(t *testing.T) {
	for address, want := range map[string]string{
		"https://API.github.com:443/":          "github.com https://api.github.com/graphql https://uploads.github.com https://github.com",
		"https://examplegithub.com":            "examplegithub.com https://examplegithub.com/api/graphql https://examplegithub.com/api/uploads https://examplegithub.com",
		"https://ghe.example.test:8443/api/v3": "ghe.example.test:8443 https://ghe.example.test:8443/api/graphql",
		"https://api.octo.ghe.com":             "octo.ghe.com https://api.octo.ghe.com/graphql https://uploads.octo.ghe.com https://octo.ghe.com",
		"http://127.0.0.1:9":                   "github.com http://127.0.0.1:9/graphql",
		"http://127.0.0.1:9/api/v3":            "127.0.0.1:9 http://127.0.0.1:9/api/graphql",
		"http://ghe.example.test/api/v3":       "apiBaseURL must be an https address",
		"https://me:pw@ghe.example.test":       "apiBaseURL must be an address without a user",
		"api.github.com":                       "apiBaseURL must be an address",
	} {
		h, err := Configured(address, "https://github.com")
		got := strings.Join([]string{h.Name, h.GraphQL, h.Uploads, h.Web}, " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s", address, got)
		}
	}
	_, err := Configured("https://api.github.com", "https://ghe.example.test")
	wantError(t, err, "set apiBaseURL")
}

func FuzzASegmentStaysOneSegment(f *testing.F) {
	for _, seed := range []string{"c#", "..", "a/../b", "v1?x=1", "%2e%2e", "", "a b/é"} {
		f.Add(seed)
	}
	c := NewPool(nil).Client(NewHost(Public), "", "")
	f.Fuzz(func(t *testing.T, name string) {
		req, err := c.build(Request{Path: At("labels", name)})
		if err != nil {
			return
		}
		if u := req.URL; u.Path != "/labels/"+name || strings.Count(u.RequestURI(), "/") != 2 || u.RawQuery+u.Fragment != "" || strings.Contains(u.Path+"/", "/../") {
			t.Errorf("%q became %s", name, u)
		}
	})
}

func TestMutates(t *testing.T) {
	for document, want := range map[string]bool{
		`{ viewer { login } }`: false,
		`query mutation { mutation: search(query: "} mutation {") }`: false,
		"# mutation\r\nquery { a } fragment mutation on B { c }":     false,
		`query($a: B = {c: "mutation"}) { d }`:                       false,
		`mutation { a }`:                                             true,
		"\ufeff,mutation{a}":                                         true,
		`query A { a } mutation B { b }`:                             true,
		`fragment F on T { a(b: "\\") } mutation { ...F }`:           true,
		"#\rmutation { a }":                                          true,
		`{ a(b: """ " """) } mutation { c }`:                         true,
		`subscription { a }`:                                         true,
	} {
		if Mutates(document) != want {
			t.Errorf("%q: want %t", document, want)
		}
	}
}

func FuzzAMutationIsSeenAfterAnyText(f *testing.F) {
	f.Add("query { a }")
	f.Add(`{ a(b: "`)
	f.Fuzz(func(t *testing.T, before string) {
		if !Mutates(before + "\n{ a }\nmutation { b }") {
			t.Errorf("missed after %q", before)
		}
	})
}

func FuzzNextLink(f *testing.F) {
	f.Add(`<a>; rel="prev", <b>; rel=next`)
	f.Fuzz(func(t *testing.T, link string) {
		if next := NextLink(http.Header{"Link": {link}}); next != "" && !strings.Contains(link, "<"+next+">") {
			t.Errorf("%q gave %q", link, next)
		}
	})
}
