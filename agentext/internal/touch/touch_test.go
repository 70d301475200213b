package touch

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/agentext/internal/testtree"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// describe returns the files of a call from root, and then "!" if it wrote one.
func describe(root, tool string, args map[string]string, dir, before string) string {
	data, _ := json.Marshal(args)
	var files Files
	files.Add(plugin.Call{Caller: plugin.Caller{Dir: filepath.Join(root, dir)}, Tool: tool, Args: data}, filepath.Join(root, before))
	var names []string
	for _, path := range files.Paths {
		name, _ := toolcall.Within(root, path)
		names = append(names, name)
	}
	if slices.Sort(names); files.Wrote {
		names = append(names, "!")
	}
	return strings.Join(names, " ")
}

func project(t *testing.T) string {
	return testtree.New(t, testtree.Files{"a.ts": "", "src/a.ts": "", "src/b.ts": "", "src/my file.ts": ""})
}

func TestFilesOfACommand(t *testing.T) {
	root := project(t)
	for want, commands := range map[string][]string{
		"src/a.ts": {
			"cat src/a.ts", "sed -n 1,80p src/a.ts", "head -n 5 src/a.ts absent.ts src", "nl -ba src/a.ts | sed -n '1,80p'; ls a.ts", "cd src && cat a.ts",
			"cat < src/a.ts", `f=src/a.ts; tail "$f"`, "bash -lc 'cat src/a.ts'", "cat src/a.ts 2>/dev/null", "sed -e 's/i/j/' src/a.ts", "cat src/a.ts\nif (",
			`python3 -c "print(open('src/a.ts').read())"`,
		},
		"src/a.ts !": {
			"sed -i s/a/b/ src/a.ts", "sed -Ei.bak s/a/b/ src/a.ts", "echo x > src/a.ts", "cat >> src/a.ts <<E\ncat a.ts\nE", "echo x | tee -a src/a.ts",
			"perl -pi -e s/a/b/ src/a.ts", "cp a.ts src/a.ts", "python3 - <<E\np = 'src/a.ts'\nopen(p, 'w').write('')\nE",
			"git apply <<E\n--- a/src/a.ts\n+++ b/src/a.ts\nE", "apply_patch <<E\n*** Begin Patch\n*** Update File: src/a.ts\nE",
		},
		"a.ts src/a.ts":                    {"(cd src; cat a.ts); cat a.ts"},
		"src/a.ts src/b.ts src/my file.ts": {"cat src/*.ts", `for f in src/*; do head "$f"; done`},
		"":                                 {"ls src/a.ts", "wc -l < a.ts", "grep x a.ts", "echo cat a.ts", "git add a.ts", "node a.ts", "rm a.ts", "cat $f", "make >/dev/null", "cp", ""},
	} {
		for _, command := range commands {
			if got := describe(root, "bash", map[string]string{"command": command}, "", ""); got != want {
				t.Errorf("%q: got %q, want %q", command, got, want)
			}
		}
	}
	if got := describe(root, "pwsh", map[string]string{"command": `Get-Content -Path .\src\a.ts | Select-Object -First 5`}, "", ""); got != "src/a.ts" {
		t.Errorf("PowerShell: got %q", got)
	}
}

func TestWhereACommandStarts(t *testing.T) {
	root := project(t)
	for _, c := range []struct{ why, command, workdir, dir, before, want string }{
		{"the call names a folder", "cat a.ts", "src", "", "", "src/a.ts"},
		{"the host gives the call's folder", "cat a.ts", "", "src", "", "src/a.ts"},
		{"and then the project again", "cat a.ts", "", "", "src", "a.ts"},
		{"the host gives the folder after the cd", "cd src && cat a.ts", "", "src", "", "src/a.ts"},
		{"a read before that cd", "cat a.ts; cd ..", "", "", "src", "src/a.ts"},
	} {
		if got := describe(root, "bash", map[string]string{"command": c.command, "workdir": c.workdir}, c.dir, c.before); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}
