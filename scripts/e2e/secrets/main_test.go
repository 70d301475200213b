// Package secrets_test runs secrets in the real DSH.
package secrets_test

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const value = "sample-7Qm2xVb9Lk4TzR8w-Hn5Yc3Jd6Fs1"

func TestMain(m *testing.M) { harness.Main(m) }

func newDSH(t *testing.T, options harness.Options) *harness.DSH {
	options.Plugins = []string{"secrets"}
	return harness.New(t, options)
}

func request(names ...string) harness.Call {
	return harness.Tool("request_secret", harness.Args{
		"names": names, "purpose": "Call the payment API from the <b>checkout</b> tests", "env_file": ".env",
		"descriptions": map[string]string{names[0]: "Dashboard, under Developers"},
	})
}

// managed returns a project whose .env holds value as API_KEY.
func managed(t *testing.T, dsh *harness.DSH, files harness.Files) *harness.Project {
	project := harness.NewProject(t, files)
	dsh.Run(project, value, "secrets", "set", "API_KEY")
	return project
}

// leaks returns the names of the places that hold value, plainly or encoded.
func leaks(places map[string]string) (names []string) {
	forms := []string{value[:20], value[len(value)-20:], base64.StdEncoding.EncodeToString([]byte(value))[:24], hex.EncodeToString([]byte(value))[:32]}
	for name, text := range places {
		if slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, form) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// traces stops DSH, and returns what it left and what it sent the model.
func traces(dsh *harness.DSH, chats ...*harness.Conversation) map[string]string {
	dsh.Stop()
	all := dsh.Traces()
	for _, chat := range chats {
		for _, request := range chat.Requests {
			all["model"] += request.Body
		}
	}
	return all
}

func expectNoLeak(t *testing.T, places map[string]string) {
	t.Helper()
	if found := leaks(places); found != nil {
		t.Errorf("the value is in %q", found)
	}
}
