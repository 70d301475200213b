// Bench measures plugin processes over the wire that DSH uses. Run it through scripts/bench.
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const (
	starts = 51
	calls  = 1000
)

// A workload is a plugin's config and its typical small request.
type workload struct {
	name    string
	config  any
	target  float64 // for the median round trip, in ms
	request func(project *harness.Project, n int) (method string, params any)
	want    string // in every reply, so that a fast failure is not measured
}

func workloadOf(t harness.T, plugin string) workload {
	switch plugin {
	case "agentext":
		return agentextWorkload(t)
	case "prgate":
		return prgateWorkload()
	case "githubsearch":
		return githubsearchWorkload(t)
	default:
		return workload{name: "tools/list", target: 1, want: `"tools"`, request: func(*harness.Project, int) (string, any) {
			return "tools/list", struct{}{}
		}}
	}
}

func main() {
	os.Exit(harness.Run(func(t harness.T) {
		fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
		for _, plugin := range os.Args[1:] {
			measure(t, plugin, workloadOf(t, plugin))
		}
	}))
}

func measure(t harness.T, plugin string, w workload) {
	binary, project := harness.Build(t, plugin), harness.NewProject(t, nil)

	var first, configured, atStart []float64
	for range starts {
		began := time.Now()
		p := spawn(t, binary)
		first = append(first, since(began))
		p.describe(w.config)
		configured = append(configured, since(began))
		atStart = append(atStart, p.resident())
		p.close()
	}

	p := spawn(t, binary)
	defer p.close()
	p.describe(w.config)
	var trips []float64
	for n := range calls {
		method, params := w.request(project, n)
		began := time.Now()
		p.request(method, params, w.want)
		trips = append(trips, since(began))
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	row := func(what string, got, target float64, unit string) {
		verdict := "met"
		if got >= target {
			verdict = "MISSED"
		}
		fmt.Fprintf(table, "  %s\t%.2f %s\tunder %g %s\t%s\n", what, got, unit, target, unit, verdict)
	}
	fmt.Printf("\n%s (medians of %d starts and %d calls)\n", plugin, starts, calls)
	row("start to first reply", median(first), 15, "ms")
	row("start to configured", median(configured), 15, "ms")
	row("resident once configured", median(atStart), 15, "MiB")
	row("resident after the calls", p.resident(), 20, "MiB")
	row("round trip of "+w.name, median(trips), w.target, "ms")
	must(t, table.Flush())
}

func since(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func must(t harness.T, err error) {
	if err != nil {
		t.Fatalf("bench: %v", err)
	}
}
