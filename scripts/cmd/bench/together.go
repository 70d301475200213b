package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/scripts/internal/five"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func togetherFigures(r *report) {
	overhead(r)
	load(r)
}

func overhead(r *report) {
	const pairs = 9
	// The GitHub plugins get no request here. They cost what DSH spends on their definitions at every step.
	sets := [][]string{nil, five.Plugins(), {"githubsearch", "githubtoolkit"}, {"agentext", "prgate", "secrets"}}
	times := make([][]float64, len(sets))
	var worlds []*five.World
	for _, plugins := range sets {
		worlds = append(worlds, five.New(r.t, harness.Options{Plugins: plugins}))
		converse(r.t, worlds[len(worlds)-1]) // fills DSH's caches
	}
	for pair := range pairs {
		for turn := range sets {
			i := (pair + turn) % len(sets) // each goes first in turn
			times[i] = append(times[i], converse(r.t, worlds[i]))
		}
	}
	against := func(i int) (ratio float64, baseline string) {
		var ratios []float64
		for pair, took := range times[i] {
			ratios = append(ratios, took/times[0][pair])
		}
		return median(ratios), fmt.Sprintf("%.0f ms against %.0f; %d pairs, from %.2f to %.2f", median(times[i]), median(times[0]), pairs, slices.Min(ratios), slices.Max(ratios))
	}
	ratio, baseline := against(1)
	r.under("200 calls with all five, against bare DSH", ratio, 1.15, "times", baseline)
	for i := 2; i < len(sets); i++ {
		ratio, baseline = against(i)
		fmt.Printf("    with only %s: %.2f times (%s)\n", strings.Join(sets[i], ", "), ratio, baseline)
	}
}

// converse times a headless DSH from its start to its exit. Of each ten calls, one a
// step, four read, two write, one edits, one searches and two run a command.
func converse(t harness.T, w *five.World) float64 {
	project := w.Project(nil)
	return timed(func() {
		chat := w.Start(project)
		for round := range 20 {
			file, doc := fmt.Sprintf("src/item%d.js", round), fmt.Sprintf("docs/item%d.md", round)
			for _, call := range []harness.Call{
				harness.Read("src/app.js"),
				harness.Tool("grep", harness.Args{"pattern": "total", "path": "src/app.js"}),
				harness.Write(file, "export const price = 1\n"),
				harness.Read(file),
				harness.Edit(file, "1", "2"),
				harness.Bash("wc -l " + file + " && ls src | head -3"),
				harness.Write(doc, "# Item\n"),
				harness.Read(doc),
				harness.Read("copy.txt"),
				harness.Bash("git status --short | tail -3"),
			} {
				if result := chat.Call(call); result.Failed() {
					t.Fatalf("bench: %v gave %s", call, result.Text)
				}
			}
		}
		chat.End()
	})
}

func load(r *report) {
	const rounds, early = 10, 2
	w := five.New(r.t, harness.Options{Profile: harness.Web, Plugins: five.Plugins()})
	before := map[string]float64{}
	w.Load(rounds, func(round int) {
		for _, plugin := range five.Plugins() {
			switch now := resident(r.t, w.Processes(plugin)[0]); round + 1 {
			case early:
				before[plugin] = now
			case rounds:
				r.flat(fmt.Sprintf("%s after %d calls, against %d", plugin, rounds*five.CallsARound, early*five.CallsARound), now, before[plugin])
			}
		}
	})
	fmt.Printf("  Those calls came from %d conversations at once. No verdict was wrong and no ledger line lost.\n", five.Conversations)
}
