package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const token = "secret-token-123"

// server records each request as "METHOD URI BODY", with " +token" if it had the token.
type server struct {
	*httptest.Server
	mu   sync.Mutex
	seen []string
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := new(server)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		line := strings.TrimSpace(r.Method + " " + r.RequestURI + " " + string(body))
		if got := r.Header.Get("Authorization"); got != "" {
			line += strings.Replace(" +"+got, "Bearer "+token, "token", 1)
		}
		s.mu.Lock()
		s.seen = append(s.seen, line)
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) client(t *testing.T) *Client {
	host, err := Configured(s.URL, s.URL)
	if err != nil {
		t.Fatal(err)
	}
	return NewPool(nil).Client(host, token, "the test")
}

func (s *server) saw(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.seen, want) {
		t.Errorf("the server saw %q, want %q", s.seen, want)
	}
	s.seen = nil
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), token) {
			t.Errorf("want an error with %q and no token, got %v", part, err)
		}
	}
}

func TestRedirectsKeepTheMethodAndBody(t *testing.T) {
	for _, status := range []int{301, 307, 308} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/old" {
				http.Redirect(w, r, "/new", status)
			}
		})
		if err := s.client(t).Send(AllowWrites(t.Context()), "DELETE", At("old"), 1, nil); err != nil {
			t.Error(err)
		}
		s.saw(t, "DELETE /old 1 +token", "DELETE /new 1 +token")
	}
}

func TestTheTokenStaysOnItsOrigin(t *testing.T) {
	var home *server
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, home.URL+"/back", http.StatusFound) })
	home = serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/log":
			http.Redirect(w, r, other.URL+"/blob", http.StatusTemporaryRedirect)
		case "/list":
			w.Header().Set("Link", "<"+other.URL+`/list>; rel="next"`)
			fmt.Fprint(w, "[1]")
		}
	})
	c, ctx := home.client(t), AllowWrites(t.Context())
	wantError(t, c.Get(ctx, At("log"), nil, nil), "another origin")
	wantError(t, c.Send(ctx, "POST", At("log"), nil, nil), "another origin")
	_, _, err := List(ctx, c, Listing[int]{Path: At("list")})
	wantError(t, err, "refused to follow")
	wantError(t, c.Upload(ctx, other.URL+"/up{?name}", nil, "text/plain", strings.NewReader("x"), 1, nil), "refused to follow")
	other.saw(t)
	home.saw(t, "GET /log +token", "POST /log +token", "GET /list?per_page=100 +token")

	resp, err := c.Download(ctx, At("log"), "")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	other.saw(t, "GET /blob")
	home.saw(t, "GET /log +token", "GET /back")
}

func TestALostWriteIsNeverSentAgain(t *testing.T) {
	for name, lose := range map[string]http.HandlerFunc{
		"dropped":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut short": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") },
		"not JSON":  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"gateway":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"see other": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/x", http.StatusSeeOther) },
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet {
					lose(w, r)
				}
			})
			c := s.client(t)
			if err := c.Get(t.Context(), At("warm"), nil, nil); err != nil {
				t.Fatal(err)
			}
			wantError(t, c.Send(AllowWrites(t.Context()), "POST", At("comments"), nil, new(any)), "outcome unknown, check before repeating")
			s.saw(t, "GET /warm +token", "POST /comments +token")
		})
	}
}

func TestAWriteThatNeverLeftIsNotUnknown(t *testing.T) {
	s := serve(t, func(http.ResponseWriter, *http.Request) {})
	c := s.client(t)
	wantError(t, c.Send(t.Context(), "PUT", At("x"), nil, nil), "not passed the gate")
	wantError(t, c.GraphQL(t.Context(), "mutation { x }", nil, nil), "not passed the gate")
	ctx, cancel := context.WithCancel(AllowWrites(t.Context()))
	cancel()
	wantError(t, c.Send(ctx, "PUT", At("x"), nil, nil), "canceled")
	if s.saw(t); c.Lost() {
		t.Error("reported as unknown")
	}
}

func TestRefusals(t *testing.T) {
	reset := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	for _, c := range []struct {
		method     string
		status     int
		header     http.Header
		body, want string
		requests   int
	}{
		{"GET", 429, http.Header{"Retry-After": {"1"}}, "", "", 2},
		{"POST", 429, http.Header{"Retry-After": {"1"}}, "", "rate limited, try in 1 s", 1},
		{"GET", 429, nil, "", "rate limited, try in 60 s", 1},
		{"GET", 403, nil, `{"message": "You have exceeded a secondary rate limit"}`, "rate limited, try in 60 s", 1},
		{"GET", 403, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}}, "", "rate limited, try in 3", 1},
		{"GET", 403, http.Header{"X-Accepted-Github-Permissions": {"issues=write"}}, "", "lacks permission for this (it needs issues=write)", 1},
		{"GET", 401, nil, `{"message": "Bad: ` + token + `"}`, "Bad: [token]. The token from the test is wrong", 1},
		{"POST", 422, nil, `{"message": "Failed", "errors": [{"field": "base", "code": "invalid"}, "and more"]}`, "Failed; base invalid; and more", 1},
		{"GET", 200, nil, strings.Repeat(" ", MaxAnswer+1), "larger than 32 MiB", 1},
	} {
		var requests atomic.Int64
		client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) == 1 {
				maps.Copy(w.Header(), c.header)
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			}
		}).client(t)
		if err := client.Send(AllowWrites(t.Context()), c.method, At("x"), nil, nil); c.want != "" || err != nil {
			wantError(t, err, cmp.Or(c.want, "no error at all"))
		}
		if got := int(requests.Load()); got != c.requests {
			t.Errorf("%s %d: %d requests, want %d", c.method, c.status, got, c.requests)
		}
		if _, _, err := client.REST().Users.Get(t.Context(), ""); err != nil {
			t.Errorf("after %d the next request was blocked: %v", c.status, err)
		}
	}
}

func TestListsFollowCursors(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("after") == "" {
			w.Header().Set("Link", `<http://`+r.Host+`/p>; rel="prev", <http://`+r.Host+`/n?after=a,b%3D>; rel="next"`)
		}
		fmt.Fprint(w, `{"items": [1, 2]}`)
	})
	for limit, wantMore := range map[int]bool{2: true, 3: true, 4: false} {
		items, more, err := List(t.Context(), s.client(t), Listing[int]{Path: At("x"), Key: "items", Limit: limit})
		if err != nil || len(items) != limit || more != wantMore {
			t.Errorf("limit %d: %v, %t, %v", limit, items, more, err)
		}
		s.saw(t, []string{fmt.Sprintf("GET /x?per_page=%d +token", limit), "GET /n?after=a,b%3D +token"}[:(limit+1)/2]...)
	}
}

func TestGraphQLTextIsUnchanged(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"data": {"body": "\u001b \\u001b"}, "errors": [{"type": "NOT_FOUND", "message": "No such"}]}`)
	})
	var data struct{ Body string }
	err := s.client(t).GraphQL(t.Context(), "{body}", nil, &data)
	if data.Body != "\x1b \\u001b" || Refusal(err).Type != "NOT_FOUND" {
		t.Errorf("got %q, %v", data.Body, err)
	}
	s.saw(t, `POST /graphql {"query":"{body}","variables":null} +token`)
}
