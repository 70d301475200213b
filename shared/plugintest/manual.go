package plugintest

import (
	"os"
	"strings"
	"testing"
)

// CheckManual fails the test unless the Markdown file at path holds want between
// the lines "<!-- name -->" and "<!-- /name -->". With UPDATE_MANUAL=1 in the
// environment it writes want there instead. Use it with config.Table.
func CheckManual(t testing.TB, path, name, want string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	start, end := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
	head, rest, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), start)
	have, tail, ok := strings.Cut(rest, end)
	switch {
	case !ok:
		t.Errorf("%s lacks the lines %q and %q", path, strings.TrimSpace(start), end)
	case have == want:
	case os.Getenv("UPDATE_MANUAL") == "1":
		if err := os.WriteFile(path, []byte(head+start+want+end+tail), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("the %s section of %s is out of date; run this test with UPDATE_MANUAL=1 to write:\n%s", name, path, want)
	}
}
