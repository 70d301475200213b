package catalog

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/agentext/internal/tree"
)

// collection has equal numbers of commands, skills and rules, with bodies of so
// many lines. Half of each have a header that needs the YAML parser or a repair.
func collection(count, lines int) tree.Files {
	files, body := tree.Files{}, "\n---\n\n# Title\n\n"+strings.Repeat("Check the change against the conventions of the project.\n", lines)
	for i := range count {
		place, odd := fmt.Sprintf("g%d/n%d", i/150, i), i/3%2
		switch i % 3 {
		case 0:
			files["project/.dsh/commands/"+place+".md"] = "---\ndescription: Does one thing well\nargument-hint: " + []string{"<file>", "[a] [b]"}[odd] + body
		case 1:
			files["project/.dsh/skills/"+place+"/SKILL.md"] = fmt.Sprintf("---\nname: n%d\ndescription: Helps with a chore", i) + []string{"", "\nmetadata:\n  owner: team"}[odd] + body
		case 2:
			files["project/.dsh/rules/"+place+".md"] = []string{fmt.Sprintf("---\npaths:\n  - \"pkg%d/**/*.{ts,tsx}\"", i), "---\nglobs: **/*\nalwaysApply: false"}[odd] + body
		}
	}
	return files
}

// BenchmarkDiscover takes turns with its baseline, a walk that reads every file,
// so that both meet the same load.
func BenchmarkDiscover(b *testing.B) {
	for _, size := range [][2]int{{2000, 1}, {2000, 70}, {20000, 70}} {
		count, lines := size[0], size[1]
		b.Run(fmt.Sprintf("files=%d/lines=%d", count, lines), func(b *testing.B) {
			top := tree.New(b, collection(count, lines))
			dir, f := filepath.Join(top, "project"), finder(b, top, nil)
			var walking, discovering time.Duration
			for b.Loop() {
				start := time.Now()
				err := filepath.WalkDir(filepath.Join(dir, ".dsh"), func(path string, e fs.DirEntry, err error) error {
					if err == nil && !e.IsDir() {
						_, err = os.ReadFile(path)
					}
					return err
				})
				middle := time.Now()
				c := f.Discover(dir)
				walking, discovering = walking+middle.Sub(start), discovering+time.Since(middle)
				if got := len(c.Commands) + len(c.Skills) + len(c.Rules); err != nil || got != count {
					b.Fatalf("loaded %d; the walk gave %v", got, err)
				}
			}
			before := heap()
			c := f.Discover(dir)
			b.ReportMetric((heap()-before)/float64(count), "kept-B/file")
			runtime.KeepAlive(c)
			b.ReportMetric(float64(discovering)/float64(b.N), "ns/op")
			b.ReportMetric(float64(walking)/float64(b.N), "walk-ns/op")
			b.ReportMetric(float64(discovering)/float64(walking), "x-walk")
		})
	}
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
