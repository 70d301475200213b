package main

import (
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func prgateScene() scene {
	return scene{
		plugin: "prgate",
		about:  "judges each write before it reaches the disk",
		files: harness.Files{
			"README.md":          "# Shop\n",
			"agent-pr-gate.yaml": "policies:\n  default:\n    deny: [\"**/*.pem\", \"migrations/**\"]\n",
		},
		play: func(s *stage) {
			s.heading("The repository has a policy, and prgate needs no other set-up.")
			policy, _ := s.project.Read("agent-pr-gate.yaml")
			s.output("cat agent-pr-gate.yaml", policy)

			s.heading("1. An ordinary write goes through.")
			s.write("src/total.js", "export const total = items => items.reduce((sum, item) => sum + item.price, 0)\n", "Created")

			s.heading("2. A write that the policy denies is stopped.")
			s.write("certs/server.pem", "not a real key\n", "OUT_OF_SCOPE")

			s.heading("3. A skipped test is residue: it is written, and the model is warned.")
			s.write("src/total.test.js", "import test from 'node:test'\n\ntest.skip('adds prices', () => {})\n", "residue/test-skip")

			s.heading("4. A change to CI needs approval, and the person says no.")
			s.write(".github/workflows/ci.yml", "on: push\n", "declined")

			s.heading("5. The ledger has every decision, and stays out of git.")
			s.run("prgate", "log")
			s.output("git status --short -uall", s.project.Git("status", "--short", "-uall"))
		},
	}
}
