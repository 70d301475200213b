package ledger

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func get(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func wrote(path string) Entry { return Entry{Tool: "write", Action: Written, Path: path} }

// summary gives "line:path" for each entry and "line:!" for damage.
func summary(t testing.TB, l Ledger) string {
	t.Helper()
	var seen []string
	must(t, l.Read(func(line int, e Entry, damaged error) bool {
		if damaged != nil {
			e.Path = "!"
		}
		seen = append(seen, fmt.Sprintf("%d:%s", line, e.Path))
		return true
	}))
	return strings.Join(seen, " ")
}

func expect(t testing.TB, l Ledger, want string) {
	t.Helper()
	if got := summary(t, l); got != want {
		t.Errorf("read %q, want %q", got, want)
	}
}

func refused(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

// Every later release must read testdata/v1.jsonl, so never edit it.
func TestStoredFormat(t *testing.T) {
	at := time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)
	hash := func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
	want := []Entry{
		{Time: at, Tool: "write", Action: Denied, Path: "keys/a&b.pem", MatchedBy: "**/*.pem"},
		{Time: at.Add(120 * time.Millisecond), Tool: "edit", Action: Written, Path: "src/é.ts", ContentSha256: hash("a"),
			ResidueKinds: []string{"residue/test-skip"}, Session: "c1", FileSha256: hash("b")},
		{Time: at.Add(time.Second), Tool: "apply_patch", Action: Written, Path: "old.go", Session: "c1", Deleted: true},
	}
	testdata, err := filepath.Abs("testdata")
	must(t, err)
	fixture := Open(testdata, "v1.jsonl")
	var got []Entry
	must(t, fixture.Read(func(_ int, e Entry, _ error) bool { got = append(got, e); return true }))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v", got)
	}

	want[0].Time = at.In(time.FixedZone("east", 3600)).Add(999 * time.Microsecond)
	l := Open(t.TempDir(), "")
	must(t, l.Append(want...))
	if got := get(t, l.File()); got != get(t, fixture.File()) {
		t.Errorf("wrote\n%s", got)
	}
}

func TestOnlyReadyAndAppendCreate(t *testing.T) {
	for _, path := range []string{DefaultPath, "a/b/log.jsonl", "../beside/log.jsonl", filepath.Join(t.TempDir(), "a", "log.jsonl")} {
		l := Open(t.TempDir(), path)
		must(t, l.Check())
		must(t, l.Append())
		expect(t, l, "")
		if _, err := os.Stat(filepath.Dir(l.File())); err == nil {
			t.Errorf("%s: the folder exists too early", path)
		}
		must(t, l.Ready())
		must(t, l.Check())
		if text := get(t, l.File()); text != "" {
			t.Errorf("%s: Ready wrote %q", path, text)
		}
	}
}

func TestMissingProjectIsNotCreated(t *testing.T) {
	l := Open(filepath.Join(t.TempDir(), "gone"), "")
	refused(t, l.Ready(), l.File(), "ledgerPath")
	refused(t, l.Check(), l.File(), "ledgerPath")
}

func TestUnreadableEntryRefusesItsBatch(t *testing.T) {
	l := Open(t.TempDir(), "")
	refused(t, l.Append(wrote("a"), Entry{Path: "b"}), "action")
	refused(t, l.Append(wrote("a"), wrote(strings.Repeat("x", maxLine))), "bytes")
	refused(t, l.Append(Entry{Action: Denied, Time: time.Unix(1<<40, 0)}), "year")
	expect(t, l, "")
}

func TestTornLineIsKeptAndEnded(t *testing.T) {
	for torn, want := range map[string]string{`{"time":"20`: "1:! 2:next", `{"action":"denied","path":"a"}`: "1:a 2:next"} {
		l := Open(t.TempDir(), "")
		put(t, l.File(), torn)
		must(t, l.Append(wrote("next")))
		expect(t, l, want)
		if text := get(t, l.File()); !strings.HasPrefix(text, torn+"\n") {
			t.Errorf("the file is now %q", text)
		}
	}
}

func TestDeletedOrRotated(t *testing.T) {
	for name, disturb := range map[string]func(file string) error{
		"file deleted":   os.Remove,
		"folder deleted": func(file string) error { return os.RemoveAll(filepath.Dir(file)) },
		"renamed":        func(file string) error { return os.Rename(file, file+".1") },
		"emptied":        func(file string) error { return os.Truncate(file, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			l := Open(t.TempDir(), "")
			must(t, l.Append(wrote("old")))
			must(t, l.Ready())
			must(t, disturb(l.File()))
			must(t, l.Append(wrote("new")))
			expect(t, l, "1:new")
			if text := get(t, filepath.Join(filepath.Dir(l.File()), ignoreFile)); text != "*\n" {
				t.Errorf(".gitignore is %q", text)
			}
		})
	}
}

func TestRead(t *testing.T) {
	line := func(path string) string {
		return `{"time":"2026-03-01T09:30:00.000Z","tool":"write","action":"written","path":"` + path + `"}`
	}
	for name, tt := range map[string]struct{ text, want string }{
		"BOM, CRLF, blanks": {"\ufeff" + line("a") + "\r\n\r\n  \n" + line("b"), "1:a 4:b"},
		"later release":     {`{"action":"asked","path":"a","more":{"time":1}}`, "1:a"},
		"not entries":       {"null\n{}\n[1]\ntext\n" + line("a"), "1:! 2:! 3:! 4:! 5:a"},
		"glued to a tear":   {`{"time":"2026-03` + line("a") + "\n" + line("b"), "1:! 1:a 2:b"},
		"glued entries":     {line("a") + line("b"), "1:a 1:b"},
		"zeros":             {"\x00\x00" + line("a"), "1:! 1:a"},
		"endless line":      {strings.Repeat("x", 3*maxLine) + "\n" + line("a"), "1:! 2:a"},
	} {
		t.Run(name, func(t *testing.T) {
			l := Open(t.TempDir(), "")
			put(t, l.File(), tt.text)
			expect(t, l, tt.want)
			calls := 0
			must(t, l.Read(func(int, Entry, error) bool { calls++; return false }))
			if calls != 1 {
				t.Errorf("yield was called %d times after asking to stop", calls-1)
			}
		})
	}
}

// FuzzRead checks that no text hides the entry on the line after it.
func FuzzRead(f *testing.F) {
	f.Add(get(f, "testdata/v1.jsonl"))
	f.Add("\ufeff\r\n{\"time\":\"20{\"time\":null,\"action\":\"denied\"}\x00")
	next, err := encode([]Entry{wrote("next")})
	must(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		var lines []int
		var last Entry
		must(t, scan(strings.NewReader(text+"\n"+string(next)), func(line int, e Entry, damaged error) bool {
			if (damaged == nil) == (e.Action == "") {
				t.Errorf("line %d gave %+v with %v", line, e, damaged)
			}
			lines, last = append(lines, line), e
			return true
		}))
		if last.Path != "next" || !slices.IsSorted(lines) || lines[len(lines)-1] != strings.Count(text, "\n")+2 {
			t.Errorf("lines %v ended with %+v", lines, last)
		}
	})
}

func BenchmarkReadyAppend(b *testing.B) {
	for name, path := range map[string]string{"default": DefaultPath, "excluded": "logs/gate.jsonl"} {
		l, e := Open(repository(b), path), wrote("src/main.go")
		e.ContentSha256, e.FileSha256 = strings.Repeat("a", 64), strings.Repeat("b", 64)
		b.Run(name+"/Ready", func(b *testing.B) {
			for b.Loop() {
				must(b, l.Ready())
			}
		})
		b.Run(name+"/both", func(b *testing.B) {
			for b.Loop() {
				must(b, l.Ready())
				must(b, l.Append(e))
			}
		})
	}
}
