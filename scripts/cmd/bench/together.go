package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func togetherFigures(r *report) {
	overhead(r)
	load(r)
}

// A contender is a DSH whose conversations are timed.
type contender struct {
	world    *allplugins.World
	projects *allplugins.World // makes its projects, which takes a working secrets
	times    []float64
}

func overhead(r *report) {
	const pairs = 15
	var all []*contender
	enter := func(plugins ...string) *contender {
		w := allplugins.New(r.t, harness.Options{Plugins: plugins})
		all = append(all, &contender{world: w, projects: w})
		return all[len(all)-1]
	}
	floorOf := func(working *contender, plugins ...string) *contender {
		c := enter(plugins...)
		c.projects = working.world
		makeIdle(r.t, c.world, working.world.Project(nil), plugins)
		return c
	}
	guardNames := []string{"agentext", "prgate", "secrets"}
	bare, everything, guards := enter(), enter(allplugins.Names()...), enter(guardNames...)
	everythingIdle, guardsIdle := floorOf(everything, allplugins.Names()...), floorOf(guards, guardNames...)
	// These get no request here. They cost what DSH spends on their definitions at every step.
	github := enter("githubsearch", "githubtoolkit")

	for _, c := range all {
		c.converse() // fills DSH's caches
	}
	for pair := range pairs {
		for turn := range all {
			c := all[(pair+turn)%len(all)] // each goes first in turn
			c.times = append(c.times, c.converse())
		}
	}
	target := func(what string, c, base *contender, most float64) {
		ratio, detail := c.against(base)
		r.under(what, ratio, most, "times", detail)
	}
	note := func(what string, c *contender) {
		ratio, detail := c.against(bare)
		fmt.Printf("    %s: %.2f times (%s)\n", what, ratio, detail)
	}
	target("200 calls with all five, against bare DSH", everything, bare, 1.15)
	note("their floor, with binaries that do nothing", everythingIdle)
	target("  all five, against their floor", everything, everythingIdle, 1.03)
	target("200 calls with the three guards, against bare DSH", guards, bare, 1.08)
	note("their floor, with binaries that do nothing", guardsIdle)
	target("  the three guards, against their floor", guards, guardsIdle, 1.03)
	note("only githubsearch and githubtoolkit", github)
}

// converse times a headless DSH from its start to its exit.
func (c *contender) converse() float64 {
	project := c.projects.Project(nil)
	return timed(func() {
		chat := c.world.Start(project)
		for round := range 20 {
			c.world.Work(chat, round)
		}
		chat.End()
	})
}

// against returns the median of the pairs' ratios, and their figures in words.
func (c *contender) against(base *contender) (ratio float64, detail string) {
	var ratios []float64
	for pair, took := range c.times {
		ratios = append(ratios, took/base.times[pair])
	}
	return median(ratios), fmt.Sprintf("%.0f ms against %.0f; %d pairs, from %.2f to %.2f",
		median(c.times), median(base.times), len(ratios), slices.Min(ratios), slices.Max(ratios))
}

// makeIdle replaces each plugin's binary with scripts/internal/idleplugin, which repeats what it declares for project.
func makeIdle(t harness.T, w *allplugins.World, project *harness.Project, plugins []string) {
	idle, err := os.ReadFile(harness.Build(t, "scripts/internal/idleplugin"))
	must(t, err)
	for _, plugin := range plugins {
		binary, where := w.Binary(plugin), map[string]string{"cwd": project.Dir}
		p := spawn(t, binary, harness.Scratch(t), "")
		results, err := json.Marshal(map[string]json.RawMessage{
			"dsh/describe": p.describe(nil),
			"dsh/skills":   p.request("dsh/skills", where, `"skills"`),
			"dsh/commands": p.request("dsh/commands", where, `"commands"`),
		})
		p.close()
		must(t, errors.Join(err, os.Remove(binary), os.WriteFile(binary, idle, 0o755), os.WriteFile(binary+".json", results, 0o644)))
	}
}

func load(r *report) {
	const rounds, early = 10, 2
	w := allplugins.New(r.t, harness.Options{Profile: harness.Web, Plugins: allplugins.Names()})
	before := map[string]float64{}
	w.Load(rounds, func(round int) {
		for _, plugin := range allplugins.Names() {
			switch now := resident(r.t, w.Processes(plugin)[0]); round + 1 {
			case early:
				before[plugin] = now
			case rounds:
				r.flat(fmt.Sprintf("%s after %d calls, against %d", plugin, rounds*allplugins.CallsARound, early*allplugins.CallsARound), now, before[plugin])
			}
		}
	})
	fmt.Printf("  Those calls came from %d conversations at once. No verdict was wrong and no ledger line lost.\n", allplugins.Conversations)
}
