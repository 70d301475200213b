package githubtoolkit_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/fakegithub"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

// until waits for what happens after a call's result.
func until(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
	}
}

func TestAJobWorksOnlyAfterConsentAndAdmission(t *testing.T) {
	for name, c := range map[string]struct{ work, progress string }{
		"github_actions runLog":   {"actions/download-job-logs-for-workflow-run", "Reading the log of job 111"},
		"github_actions runWatch": {"actions/get-workflow-run", "Run 10 success"},
		"github_release upload":   {"repos/upload-release-asset", "Uploading README.md"},
		"github_release download": {"repos/get-release-asset", "Downloading app.tgz"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, nil)
			tool, action, _ := strings.Cut(name, " ")
			call := samples[name](w)
			call["action"], call["run_in_background"] = action, true
			worked := func() bool {
				return slices.ContainsFunc(w.fake.Requests(), func(r *fakegithub.Request) bool { return r.Operation == c.work })
			}
			if action == "upload" {
				call["confirm"], w.Answer = true, plugintest.No
				w.Job = func(string, string) error { t.Error("a job without consent"); return nil }
				w.fails(tool, call, "declined")
				w.Answer, w.Job = plugintest.Yes, nil
			}
			w.fails(tool, call, "background jobs unavailable")
			w.Job = func(string, string) error { return errors.New("too many jobs") }
			w.fails(tool, call, "too many jobs")
			expect.NoFile(t, w.project, "out")

			var admitted []string
			w.Job = func(kind, label string) error {
				if admitted = append(admitted, kind+": "+label); worked() {
					t.Error("work before admission")
				}
				return nil
			}
			w.ok(tool, call)
			if len(admitted) != 1 || !strings.Contains(admitted[0], action) || !worked() {
				t.Errorf("admitted %q, or no work", admitted)
			}
			until(t, c.progress, func() bool { return strings.Contains(fmt.Sprint(w.Progress()), c.progress) })
		})
	}
}

func TestAJobOutlastsTheForegroundLimit(t *testing.T) {
	w := runsWorld(t, config{"watchTimeoutMs": 2000, "timeoutMs": 2000})
	w.Job = func(string, string) error { return nil }
	// The third look comes 2.5 s after the first.
	w.onLooks(nil, nil, func() bool { w.repo.Runs[2].State = "success"; return false })
	w.ok(actionsTool, args{"action": "runWatch", "runId": "12", "run_in_background": true}, "Run 12 success")
	until(t, "the last report", func() bool { return strings.Contains(fmt.Sprint(w.Progress()), "Run 12 success") })
	if progress := w.Progress(); len(progress) != 2 || !strings.Contains(progress[0], `job 121 "test": failure`) {
		t.Errorf("progress %q", progress)
	}
}

// killable lets a test cancel the calls of a Host, as job_kill does.
type killable struct {
	*testing.T
	ctx context.Context
}

func (k *killable) Context() context.Context { return k.ctx }

func (k *killable) Errorf(format string, a ...any) {
	if k.ctx.Err() == nil {
		k.T.Errorf(format, a...)
	}
}

func TestKillingAJobStopsItsDownload(t *testing.T) {
	for _, name := range []string{"github_actions runLog", "github_release download"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, nil)
			tool, action, _ := strings.Cut(name, " ")
			call := samples[name](w)
			call["action"], call["run_in_background"] = action, true
			stopped := make(chan struct{})
			endless := func(r *http.Request, out io.Writer) error {
				defer close(stopped)
				for ; r.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
					_, _ = out.Write(make([]byte, 8192))
				}
				return nil
			}
			if action == "runLog" {
				w.repo.Runs[1].Jobs[1].Log = endless
			} else {
				w.repo.Releases[0].Assets = []*fakegithub.Asset{{Name: "big.bin", Size: 60e6, Content: endless}}
			}

			k := &killable{t, t.Context()}
			host := plugintest.Start(k, binary{harness.Build(t, "githubtoolkit"), w.env}, "apiBaseURL: "+w.fake.URL)
			host.Caller.Dir, host.Job = w.project.Dir, func(string, string) error { return nil }
			host.SetCredential("GITHUB_TOKEN", fakegithub.Token)
			var kill context.CancelFunc
			k.ctx, kill = context.WithCancel(t.Context())
			defer kill()
			go host.Call(tool, call)
			until(t, "a count of bytes", func() bool { return len(host.Progress()) > 1 })
			t.Log(host.Progress())
			kill()
			select {
			case <-stopped:
			case <-time.After(30 * time.Second):
				t.Fatal("the download went on")
			}
			until(t, "the partial file to go", func() bool { return namesIn(w.project.Path("out")) == nil })
		})
	}
}
