package shipping_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const native = runtime.GOOS + "-" + runtime.GOARCH

// release runs the script in a clone of its own, for two of the platforms, and returns the folder.
func release(t *testing.T, env []string, plugin, version string) string {
	dir := clone(t)
	must(t, os.WriteFile(filepath.Join(dir, plugin, "CHANGELOG.md"), []byte("# Changelog\r\n\r\n## [v"+version+"] - today\r\n\r\n- New.\r\n\r\n## 0.0.1\r\n\r\n- Old.\r\n"), 0o644))
	out := run(t, dir, env, "scripts/release", plugin, version, runtime.GOOS+"/"+runtime.GOARCH, "windows/amd64")
	if left := run(t, dir, nil, "git", "tag") + run(t, dir, nil, "ls", "dist"); left != plugin+"\n" {
		t.Errorf("the tags and dist/ hold %q", left)
	}
	return strings.TrimSpace(out)
}

func TestRelease(t *testing.T) {
	t.Parallel()
	env := outside(t)
	first, again := release(t, env, "prgate", "1.2.3"), release(t, env, "prgate", "1.2.3")
	var want string
	names := []string{"dsh-pr-gate-1.2.3-" + native + ".tgz", "dsh-pr-gate-1.2.3-windows-amd64.tgz", "prgate-1.2.3-" + native, "prgate-1.2.3-windows-amd64.exe"}
	for _, name := range names {
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, first, name))), name)
	}
	if got := read(t, again, "SHA256SUMS"); got != want {
		t.Errorf("a build in another folder has the sums\n%swant\n%s", got, want)
	}
	if notes := strings.TrimSpace(read(t, first, "NOTES.md")); notes != "- New." {
		t.Errorf("the notes are %q", notes)
	}
	expect.Text(t, run(t, first, nil, "tar", "tzf", names[1]), "package/bin/prgate.exe")

	const config = "- id: dsh-pr-gate\n  config: {deny: [key.pem]} # mine\n"
	dsh := harness.New(t, harness.Options{Plugins: []string{"agentext"}, Env: []string{"PATH=" + pathWithoutGo(t)}})
	add := func(bundle string) {
		harness.Output(t, dsh.Command("dsh", "plugin", "--profile", harness.Headless, "add", bundle))
	}
	add(filepath.Join(first, names[0]))
	dsh.Patch(config)
	other := read(t, dsh.Binary("agentext"))
	add(filepath.Join(release(t, env, "prgate", "1.3.0"), "dsh-pr-gate-1.3.0-"+native+".tgz"))
	expect.Text(t, harness.Output(t, dsh.Command(dsh.Binary("prgate"), "--version")), "prgate version v1.3.0")
	if read(t, dsh.Binary("agentext")) != other || read(t, dsh.Home, "profiles", harness.Headless, "cordis.patch.yml") != config {
		t.Error("the upgrade changed the other plugin or the config")
	}
	chat := dsh.Start(harness.NewProject(t, harness.Files{".dsh/rules/a.md": "---\nalwaysApply: true\n---\nBe brief.\n"}))
	expect.Text(t, chat.Last().Body, "Be brief.")
	expect.Failure(t, chat.Call(harness.Write("key.pem", "x")), "OUT_OF_SCOPE")
	chat.End()
}

// pathWithoutGo is a folder with just what DSH and the plugins run.
func pathWithoutGo(t *testing.T) string {
	dir := harness.Scratch(t)
	for _, name := range []string{"sh", "bash", "git"} {
		program, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(program, filepath.Join(dir, name)))
	}
	return filepath.Dir(harness.New(t, harness.Options{}).Command("dsh").Path) + string(os.PathListSeparator) + dir
}

func TestReleaseRefuses(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"prgate 0.99.0": "says nothing under a heading '## 0.99.0'",
		"prgate 1.2":    "is not a version",
		"shared 0.1.0":  "no plugin named",
		"prgate":        "usage:",
	} {
		out, err := exec.Command(filepath.Join(harness.Root(t), "scripts", "release"), strings.Fields(line)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("release %s gave %q, %v", line, out, err)
		}
	}
}

func TestEachPluginHasItsTagInTheWorkflow(t *testing.T) {
	workflow := read(t, harness.Root(t), ".github", "workflows", "release.yml")
	for _, plugin := range plugins(t) {
		expect.Text(t, workflow, plugin+"/v*")
	}
}

// original packs a stand-in for a JavaScript plugin.
func original(t *testing.T, name string) string {
	source := harness.NewProject(t, harness.Files{
		"package/package.json": `{"name": "` + name + `", "version": "1.0.0", "type": "module", "main": "index.js", "dsh": {"bundle": {"patch": "./patch.yml"}}}`,
		"package/patch.yml":    "- insert: [{id: " + name + ", name: " + name + "}]\n",
		"package/index.js":     "export function apply() {}\n",
	})
	run(t, source.Dir, nil, "tar", "czf", "original.tgz", "package")
	return source.Path("original.tgz")
}

func TestInstallBesideJavaScriptOriginals(t *testing.T) {
	t.Parallel()
	dsh := harness.New(t, harness.Options{})
	for _, name := range []string{"dsh-pr-gate", "dsh-github-toolkit"} {
		harness.Output(t, dsh.Command("dsh", "plugin", "--profile", harness.Headless, "add", original(t, name)))
	}
	out, err := dsh.Command(harness.Build(t, "githubsearch"), "install", "--profile", harness.Headless).CombinedOutput()
	if err == nil {
		t.Error("githubsearch was installed beside a plugin that has its tool")
	}
	expect.Text(t, string(out), "github_search", "remove dsh-github-toolkit")

	printed := dsh.Install("prgate")
	expect.Text(t, printed, "replaced the JavaScript plugin")
	if again := dsh.Install("prgate"); strings.Contains(again, "replaced") {
		t.Errorf("an upgrade printed %q", again)
	}
	binary := dsh.Binary("prgate")
	harness.Output(t, dsh.Command("/bin/sh", "-c", regexp.MustCompile(`dsh plugin .*`).FindString(printed)))
	files, err := os.ReadDir(filepath.Dir(filepath.Dir(binary)))
	must(t, err)
	if !slices.ContainsFunc(files, func(file os.DirEntry) bool { return file.Name() == "patch.yml" }) {
		t.Errorf("after going back, the bundle holds %v", files)
	}
}
