// Package fakegithub is a GitHub on loopback that is hard to fool: each request it
// receives and each JSON response it gives is checked against GitHub's own OpenAPI
// description or GraphQL schema, and a breach fails the test.
package fakegithub

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// Token is the one credential that the server accepts.
const Token = "fake-token-4f7c1d9e2b"

// A Request is one that the description allows.
type Request struct {
	*http.Request
	Operation string            // its operationId, such as "repos/get"
	Params    map[string]string // from the path, unescaped
	Body      []byte
	Status    int // of the answer, once given

	execute func() Response // answers a GraphQL request from the state
}

// A Response has a JSON value, or Raw bytes for a media type outside the description.
type Response struct {
	Status int // default 200
	Header http.Header
	JSON   any
	Raw    []byte
}

// A Handler answers one operation. Handlers run one at a time.
type Handler func(*Request) Response

// Server is the fake. The API is at URL, and also at URL/api/v3 as on Enterprise Server.
type Server struct {
	URL string

	t           harness.T
	description *description
	mu          sync.Mutex
	handlers    map[string]Handler
	repos       []*Repo
	requests    []*Request
	breaches    []string

	storage       storage
	lastReleaseID int64
}

// New starts an empty GitHub, which reports breaches when t ends.
func New(t harness.T) *Server {
	t.Helper()
	s := &Server{t: t, description: harness.Once("GitHub's description", func() *description {
		d, err := loadDescription(harness.GitHubPackages(t))
		if err != nil {
			t.Fatalf("load GitHub's description: %v", err)
		}
		return d
	})}
	s.handlers = s.reads()
	maps.Copy(s.handlers, s.repoHandlers())
	maps.Copy(s.handlers, s.webHandlers())
	maps.Copy(s.handlers, s.issueHandlers())
	maps.Copy(s.handlers, s.pullHandlers())
	maps.Copy(s.handlers, s.runHandlers())
	maps.Copy(s.handlers, s.releaseHandlers())
	for _, operation := range []string{"git/get-ref", "git/delete-ref"} {
		s.handlers[operation] = s.tagRefs(s.handlers[operation])
	}
	s.startStorage()
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = server.URL
	t.Cleanup(func() {
		server.Close()
		if breaches := s.Breaches(); len(breaches) > 0 {
			t.Fatalf("GitHub's description was breached:\n%s", strings.Join(breaches, "\n"))
		}
	})
	return s
}

// Handle replaces the handler of an operation, and returns the one before.
func (s *Server) Handle(operation string, handler Handler) Handler {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous := s.handlers[operation]
	s.handlers[operation] = handler
	return previous
}

// Requests returns those received since it was last called.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Breaches returns those found since it was last called.
func (s *Server) Breaches() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	breaches := s.breaches
	s.breaches = nil
	return breaches
}

// Error is a failure in GitHub's form.
func Error(status int, message string) Response {
	return Response{Status: status, JSON: Object{"message": message, "documentation_url": "https://docs.github.com/rest"}}
}

func (s *Server) serve(w http.ResponseWriter, raw *http.Request) {
	body, _ := io.ReadAll(raw.Body) // a cut body fails the check
	r := &Request{Request: raw, Body: body}
	s.mu.Lock()
	response, err := s.answer(r)
	if err != nil {
		s.breaches = append(s.breaches, fmt.Sprintf("%s %s: %.600v", raw.Method, raw.RequestURI, err))
		response = Error(http.StatusBadRequest, "the description was breached")
		response.Raw = encode(response.JSON)
	}
	maps.Copy(w.Header(), response.Header)
	if response.Status == http.StatusOK && raw.Method == http.MethodGet && response.JSON != nil {
		etag := fmt.Sprintf(`W/"%.16x"`, sha256.Sum256(response.Raw))
		if w.Header().Set("ETag", etag); raw.Header.Get("If-None-Match") == etag {
			response.Status, response.Raw = http.StatusNotModified, nil
		}
	}
	r.Status = response.Status
	s.requests = append(s.requests, r)
	s.mu.Unlock()

	if response.JSON != nil {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
	}
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Raw) // a client may stop reading early
}

func (s *Server) answer(r *Request) (Response, error) {
	if r.Operation = webOperation(r); r.Operation != "" {
		return s.answerWeb(r)
	}
	if isGraphQL(r) {
		return s.answerGraphQL(r)
	}
	path := s.byName(strings.TrimPrefix(strings.TrimPrefix(r.URL.EscapedPath(), "/api/v3"), "/api/uploads"))
	op, params, err := s.description.find(r.Method, path)
	if err != nil {
		return Response{}, err
	}
	r.Operation, r.Params = op.id, params
	if err := checkRequest(op, r); err != nil {
		return Response{}, err
	}
	handler := s.handlers[op.id]
	if handler == nil {
		return Response{}, fmt.Errorf("the fake has no handler for %s", op.id)
	}
	response := Error(http.StatusUnauthorized, "Bad credentials")
	if slices.Contains([]string{"", "Bearer " + Token, "token " + Token}, r.Header.Get("Authorization")) {
		response = handler(r)
	}
	if response.Status == 0 {
		response.Status = http.StatusOK
	}
	if response.JSON == nil {
		return response, nil
	}
	response.Raw = encode(response.JSON)
	return response, checkResponse(op, r, response.Status, response.Raw)
}
