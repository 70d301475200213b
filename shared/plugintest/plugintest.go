// Package plugintest drives a plugin in memory, over the protocol that DSH uses.
package plugintest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dshplugins/dsh-plugins/shared/internal/host"
	"github.com/dshplugins/dsh-plugins/shared/internal/wire"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A Server is any [plugin.Plugin].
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

	t         testing.TB
	host      *host.Host
	mu        sync.Mutex
	questions []string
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
	h := &Host{t: t, Caller: plugin.Caller{Session: "session-1", Turn: 1, Dir: t.TempDir(), Sandbox: "workspace-write"}}
	var err error
	if h.host, err = host.Start(t.Context(), p.Serve, h.encode(settings), host.Options{Ask: h.ask, Check: h.check}); err != nil {
		return nil, err
	}
	t.Cleanup(h.host.Close)
	return h, nil
}

// A Tool is a definition as the model sees it: Name, Description, Parameters and ReadOnly.
type Tool = wire.Tool

// Tools returns the plugin's tools.
func (h *Host) Tools() []Tool { return h.host.Description.Tools }

// A Reply is a tool's result: its Text, its Data as JSON, and IsError.
type Reply = host.Reply

// Call runs one of the plugin's tools. Here and below, args is JSON text or a value to encode.
func (h *Host) Call(tool string, args any) Reply {
	h.t.Helper()
	reply, err := h.host.Call(h.t.Context(), wire.Context(h.Caller), tool, h.encode(args))
	if err != nil {
		h.t.Errorf("call %s: %v", tool, err)
	}
	return reply
}

// Skills returns the skills offered in the caller's directory, each loaded whole.
func (h *Host) Skills() []plugin.Skill {
	h.t.Helper()
	request := func(name string) []wire.Skill {
		result, err := h.host.Skills(h.t.Context(), &wire.SkillsParams{Dir: h.Caller.Dir, Name: name})
		if err != nil {
			h.t.Errorf("skills: %v", err)
			return nil
		}
		return result.Skills
	}
	var skills []plugin.Skill
	for _, listed := range request("") {
		for _, whole := range request(listed.Name) {
			skills = append(skills, plugin.Skill(whole))
		}
	}
	return skills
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

func (h *Host) check(effects wire.Effects) wire.Checked {
	if h.Guard == nil {
		return wire.Checked{}
	}
	switch verdict := h.Guard(plugin.Effects(effects)); verdict.Decision {
	case plugin.Allow:
		return wire.Checked{}
	case plugin.Ask:
		return wire.Checked{Ask: []string{verdict.Reason}}
	default:
		return wire.Checked{Deny: []string{verdict.Reason}}
	}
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
