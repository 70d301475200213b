package update

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/settings"
	"github.com/dshplugins/dsh-plugins/shared/config"
)

func TestCompare(t *testing.T) {
	for installed, want := range map[string]status{
		"v1.9.0": available, "v1.10.0": current, "v1.10.0+dirty": current, "v1.10.0-rc.1": available, "v2.0.0": ahead, "(devel)": unknown,
		"v1.9.1-0.20260301100005-0123456789ab": available, "v1.10.1-0.20260301100005-0123456789ab": ahead,
	} {
		if got := compare(installed, "v1.10.0"); got != want {
			t.Errorf("%s: %s, want %s", installed, got, want)
		}
	}
}

func TestNotice(t *testing.T) {
	for name, c := range map[string]struct {
		on       bool
		status   int
		requests int32
		want     string
	}{
		"off":    {false, http.StatusOK, 0, ""},
		"on":     {true, http.StatusOK, 1, "installed: v1.0.0, latest: v1.1.0 (stable channel of o/r); an upgrade is available\n"},
		"failed": {true, http.StatusNotFound, 1, "the update check failed"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				w.WriteHeader(c.status)
				fmt.Fprint(w, `[{"tag_name":"githubtoolkit/v1.1.0"}]`)
			}))
			defer server.Close()
			t.Setenv("HOME", t.TempDir())
			conf, err := config.Decode[settings.Config](fmt.Appendf(nil,
				`{"updateCheck":%t,"updateRepo":"o/r","updateCacheDir":%q,"apiBaseURL":%q,"env":{"GH_TOKEN":"for-a-test"}}`, c.on, t.TempDir(), server.URL))
			if err != nil {
				t.Fatal(err)
			}
			kit, err := action.NewKit(conf)
			if err != nil {
				t.Fatal(err)
			}
			var log strings.Builder
			for range 3 {
				Installed("v1.0.0").Notice(kit, &log)(t.Context())
			}
			if requests.Load() != c.requests || strings.Count(log.String(), "\n") != int(c.requests) || !strings.Contains(log.String(), c.want) {
				t.Errorf("%d requests, log %q", requests.Load(), log.String())
			}
		})
	}
}

func TestACheckIsDueOnceADay(t *testing.T) {
	dir, start := t.TempDir(), time.Now()
	for _, c := range []struct {
		hours int
		due   bool
	}{{0, true}, {23, false}, {25, true}, {48, false}, {-100, true}} { // the last is a clock that was put back
		if due, err := claimCheck(dir, start.Add(time.Duration(c.hours)*time.Hour)); due != c.due || err != nil {
			t.Errorf("after %d hours: %t, %v", c.hours, due, err)
		}
	}
}
