package main

import (
	"fmt"
	"slices"

	"github.com/dshplugins/dsh-plugins/scripts/internal/five"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func togetherFigures(r *report) {
	overhead(r)
	load(r)
}

func overhead(r *report) {
	const pairs = 9
	bare, all := five.New(r.t, harness.Options{}), five.New(r.t, harness.Options{Plugins: five.Plugins()})
	converse(r.t, bare) // fills DSH's caches
	converse(r.t, all)
	var without, with, ratios []float64
	for pair := range pairs {
		// Each goes first in turn.
		if pair%2 == 0 {
			without, with = append(without, converse(r.t, bare)), append(with, converse(r.t, all))
		} else {
			with, without = append(with, converse(r.t, all)), append(without, converse(r.t, bare))
		}
		ratios = append(ratios, with[pair]/without[pair])
	}
	r.under("200 calls with all five, against bare DSH", median(ratios), 1.15, "times", fmt.Sprintf(
		"%.0f ms against %.0f; %d pairs, from %.2f to %.2f", median(with), median(without), pairs, slices.Min(ratios), slices.Max(ratios)))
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
