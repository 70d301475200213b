// Package plugintest drives a plugin in memory, over the protocol that DSH uses.
package plugintest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"gopkg.in/yaml.v3"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A Server is any [plugin.Plugin], or something that runs its binary with "serve --hosted".
type Server interface {
	Serve(ctx context.Context, in io.Reader, out io.Writer) error
}

// An Answer is what the person does when asked for consent.
type Answer int

// The answers.
const (
	Nobody Answer = iota // there is nobody to ask
	Yes
	No
)

// Host plays DSH for one plugin. Set its fields between calls. Its methods may
// run concurrently, and report a broken protocol as a test error.
type Host struct {
	Caller plugin.Caller // Dir starts as an empty temporary folder
	Answer Answer
	// Guard stands for the other plugins' guards, which judge a plan.
	Guard func(plugin.Effects) plugin.Verdict
	// Show stands for the person who sees a [plugin.Show], and Job for the registry
	// that admits a [plugin.Background], after which Call still waits for the end.
	// While nil, the host lacks that service.
	Show func(ctx context.Context, text string) error
	Job  func(kind, label string) error

	t           testing.TB
	session     *mcp.ClientSession
	description description
	mu          sync.Mutex
	questions   []string
	progress    []string
	credentials map[string]string
}

// description is the answer to dsh/describe.
type description struct {
	core.Description
	Tools []Tool
}

// Start runs p until the test ends. config is YAML, as under "config:" in a profile.
func Start(t testing.TB, p Server, config string) *Host {
	t.Helper()
	h, err := TryStart(t, p, config)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// TryStart is [Start] for a config that may be bad.
func TryStart(t testing.TB, p Server, config string) (*Host, error) {
	var settings any
	if err := yaml.Unmarshal([]byte(config), &settings); err != nil {
		return nil, err
	}
	h := &Host{t: t, credentials: map[string]string{}, Caller: plugin.Caller{Session: "session-1", Turn: 1, Dir: t.TempDir(), Sandbox: "workspace-write"}}
	err := h.connect(p)
	if err == nil {
		h.description, err = send[description](h, "dsh/describe", object{"config": settings, "started": time.Now().UnixMilli()})
	}
	if err != nil {
		return nil, err
	}
	return h, nil
}

// A Tool is a definition as the model sees it: Name, Description, Parameters, ReadOnly and ReadActions.
type Tool = core.Tool

// Tools returns the plugin's tools.
func (h *Host) Tools() []Tool { return h.description.Tools }

// Prompt returns the plugin's section of the system prompt.
func (h *Host) Prompt() string { return h.description.Prompt }

// A Reply is a tool's result: its Text, its Data as JSON, Truncated, SpillPath and IsError.
type Reply = core.Reply

// Call runs one of the plugin's tools. Here and below, args is JSON text or a value to encode.
func (h *Host) Call(tool string, args any) Reply {
	h.t.Helper()
	reply, err := h.callTool(tool, h.encode(args))
	if err != nil {
		h.t.Errorf("call %s: %v", tool, err)
	}
	return reply
}

// Questions returns what the person has been asked so far.
func (h *Host) Questions() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]string(nil), h.questions...)
}

func (h *Host) ask(question string) (bool, error) {
	if h.Answer == Nobody {
		return false, errors.New("this test has no person")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.questions = append(h.questions, question)
	return h.Answer == Yes, nil
}

// caller is the Caller, which is the person's own conversation unless it has a Root.
func (h *Host) caller() plugin.Caller {
	c := h.Caller
	if c.Root == "" {
		c.Root, c.RootTurn = c.Session, c.Turn
	}
	return c
}

func (h *Host) encode(value any) json.RawMessage {
	if text, ok := value.(string); ok {
		return json.RawMessage(text)
	}
	data, err := json.Marshal(value)
	if err != nil {
		h.t.Error(err)
	}
	return data
}
