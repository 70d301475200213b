package main

import (
	"fmt"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// prgateWorkload is an allowed write, the costly case: it is tried against every
// pattern, scanned for residue, and needs the ledger to be ready.
func prgateWorkload() workload {
	var deny []string
	for i := range 25 {
		for _, shape := range []string{"**/*.ext%d", "vendor%d/**", "src/**/gen%d/*.{js,ts}", "config/app%d.yaml"} {
			deny = append(deny, fmt.Sprintf(shape, i))
		}
	}
	return workload{
		name:   fmt.Sprintf("a decision with %d patterns", len(deny)),
		config: map[string]any{"deny": deny},
		target: 1,
		want:   `"decision":"allow"`,
		request: func(project *harness.Project, n int) (string, any) {
			return "dsh/before", map[string]any{
				"context":   map[string]any{"session": "bench", "turn": 1, "callId": fmt.Sprint("call_", n), "cwd": project.Dir},
				"tool":      "write",
				"arguments": harness.Write(fmt.Sprintf("src/shop/cart/item%d.js", n), "export const total = (a, b) => a + b\n").Args,
			}
		},
	}
}
