package main

import (
	"fmt"
	"time"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const (
	starts    = 51
	calls     = 1000
	rivalRuns = 25
)

// A workload is a plugin's config and its typical small request.
type workload struct {
	name    string
	config  any
	target  float64 // for the median round trip, in ms
	request func(project *harness.Project, n int) (method string, params any)
	want    string // in every reply, so that a fast failure is not measured
	token   string // if set, the host takes requests, and answers each with this credential
	rival   *rival // optional
}

// A rival does the same work another way. Its runs are spread among the calls, so that both meet the same load.
type rival struct {
	name   string
	factor float64 // how many times as fast the plugin should be
	run    func()
	ours   func() // what it is compared with, if not the workload's request
}

// measure takes the figures that every plugin has, over the wire that DSH uses.
func (r *report) measure(plugin string, w workload) {
	t := r.t
	binary, project, home := harness.Build(t, plugin), harness.NewProject(t, nil), harness.Scratch(t)

	var first, configured, atStart []float64
	for range starts {
		began := time.Now()
		p := spawn(t, binary, home, w.token)
		first = append(first, since(began))
		p.describe(w.config)
		configured = append(configured, since(began))
		atStart = append(atStart, resident(t, p.cmd.Process.Pid))
		p.close()
	}

	p := spawn(t, binary, home, w.token)
	defer p.close()
	p.describe(w.config)
	var trips, rivals, ours []float64
	for n := range calls {
		method, params := w.request(project, n)
		began := time.Now()
		p.request(method, params, w.want)
		trips = append(trips, since(began))
		if w.rival != nil && n%(calls/rivalRuns) == 0 {
			rivals = append(rivals, timed(w.rival.run))
			if w.rival.ours != nil {
				ours = append(ours, timed(w.rival.ours))
			}
		}
	}

	r.under("start to first reply", median(first), 15, "ms", "")
	r.under("start to configured", median(configured), 15, "ms", "")
	r.under("resident once configured", median(atStart), 15, "MiB", "")
	r.under("resident after 1,000 calls", resident(t, p.cmd.Process.Pid), 20, "MiB", "")
	r.under("round trip of "+w.name, median(trips), w.target, "ms", "")
	if w.rival != nil {
		if ours == nil {
			ours = trips
		}
		r.over(w.rival.name, median(rivals)/median(ours), w.rival.factor, "times", fmt.Sprintf("%.2f ms against %.1f", median(ours), median(rivals)))
	}
}
