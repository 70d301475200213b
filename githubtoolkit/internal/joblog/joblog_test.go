package joblog

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

const (
	budget = 3000
	exit   = "##[error]Process completed with exit code 1.\n"
)

func header(command string) string {
	return fmt.Sprintf("##[group]Run %s\n\x1b[36;1m%[1]s\x1b[0m\n\x1b[36;1mecho \"error: in the script\"\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n", command)
}

func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i)
	}
	return b.String()
}

func stamp(second int, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&b, "2026-03-01T10:00:%02d.1234567Z %s", second, line)
	}
	return b.String()
}

// job puts a failed step between one that passed noisily and the cleanup.
func job(output string) string {
	return "\ufeff" + stamp(0, header("./prepare")+"error: harmless, in a step that passed\n--- FAIL: TestHarmless (0.00s)\n"+
		header("./check")+output+exit+"Post job cleanup.\n"+repeat(600, "[command]/usr/bin/git config --unset harmless.%d"))
}

func explain(t testing.TB, log string, failed ...Window) (Excerpt, string) {
	t.Helper()
	excerpt, err := Explain(strings.NewReader(log), failed, budget)
	text := Format(excerpt.Lines)
	if err != nil || len(text) > budget {
		t.Fatalf("%d bytes, error %v", len(text), err)
	}
	return excerpt, text
}

func TestToolsFailures(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/failures.txtar")
	if err != nil {
		t.Fatal(err)
	}
	others := map[string]string{"passing": "  ✓ returns an error when request %d fails", "neutral": "copied build/errors/part-%d.o"}
	for _, file := range archive.Files {
		for kind, other := range others {
			t.Run(file.Name+"/"+kind, func(t *testing.T) {
				output, want := "", map[string]bool{exit: true, "Run ./check": true, "armless": false, "in the script": false}
				for line := range strings.Lines(string(file.Data)) {
					if line[0] == '~' {
						output += repeat(400, other)
						continue
					}
					if output += line[min(2, len(line)-1):]; line[0] == '+' || line[0] == '-' {
						want[line[2:]] = line[0] == '+'
					}
				}
				_, text := explain(t, job(output))
				for line, wanted := range want {
					if strings.Contains(text, line) != wanted {
						t.Errorf("has %q: %t", line, !wanted)
					}
				}
				t.Log("\n" + text)
				if _, windows := explain(t, strings.ReplaceAll(job(output), "\n", "\r\n")); windows != text {
					t.Errorf("with CRLF:\n%s", windows)
				}
			})
		}
	}
}

func TestWhichStep(t *testing.T) {
	at := func(second int) Window {
		start := time.Date(2026, 3, 1, 10, 0, second, 0, time.UTC)
		return Window{start, start}
	}
	allowed := stamp(1, header("lint")+"a.c:1:1: error: tolerated\n"+exit)
	for name, c := range map[string]struct {
		log, want, not string
		failed         []Window
	}{
		"continue-on-error": {strings.Repeat(allowed, 5) + stamp(9, header("build")+"b.c:1:1: error: fatal one\n"+exit), "fatal one", "tolerated", []Window{at(9)}},
		"result passed on":  {allowed + stamp(9, header("exit 1")+exit), "tolerated", "shell:", []Window{at(9)}},
		"two failed steps":  {allowed + stamp(9, header("build")+"b.c:1:1: error: second\n"+exit), "second", "shell:", []Window{at(1), at(9)}},
		"an action":         {"##[group]Run some/deploy@v2\nwith:\n  on-error: stop\n##[endgroup]\n##[error]Input required and not supplied: key\n", "not supplied", "on-error", nil},
		"the step's group":  {header("ci") + "##[group]Run tests\n--- FAIL: TestA (0s)\n##[endgroup]\n##[group]Run docs\nbuilt\n##[endgroup]\n" + exit, "TestA", "endgroup", nil},
		"a timeout":         {header("e2e") + repeat(900, "line %d") + "waiting for port 80\n##[error]The operation was canceled.\nPost job cleanup.\ntidy\n", "port 80", "tidy", nil},
		"no marked error":   {header("a") + "early\n" + header("b") + "last words\nPost job cleanup.\ntidy\n", "last words", "tidy", nil},
		"a failed cleanup":  {header("a") + "early\nPost job cleanup.\n##[error]cache upload refused\n", "refused", "early", nil},
		"a very long line":  {header("a") + "Error: " + strings.Repeat("x", 3*LongestLine) + "\nb.c:1:1: error: after it\n" + exit, "7 b.c:1:1: error: after it", strings.Repeat("x", 400), nil},
		"a progress bar":    {header("a") + "10%\r50%\r\x1b[2K\x1b]8;;http://x\x1b\\stalled\x1b]8;;\x1b\\\x00\n" + exit, "6 stalled\n", "50%", nil},
	} {
		if _, text := explain(t, c.log, c.failed...); !strings.Contains(text, c.want) || strings.Contains(text, c.not) {
			t.Errorf("%s: want %q and not %q in\n%s", name, c.want, c.not, text)
		}
	}
}

func TestManyFailuresAreCounted(t *testing.T) {
	excerpt, text := explain(t, job(repeat(500, "--- FAIL: TestCase%d (0.00s)\n    case_test.go:9: wrong")))
	shown := strings.Count(text, "--- FAIL")
	if shown < 8 || shown+excerpt.Omitted != 500 || !strings.Contains(text, "TestCase0 ") || !strings.Contains(text, "TestCase499 ") {
		t.Errorf("%d shown, %d omitted:\n%s", shown, excerpt.Omitted, text)
	}
}

func TestABrokenDownloadIsAnError(t *testing.T) {
	broken := errors.New("reset")
	if _, err := Explain(io.MultiReader(strings.NewReader("a\n"), iotest.ErrReader(broken)), nil, budget); !errors.Is(err, broken) {
		t.Errorf("error %v", err)
	}
}

func TestSearchShowsTheMatchInALongLine(t *testing.T) {
	long := strings.Repeat("é", 40_000)
	page, err := Read(strings.NewReader("a\n"+long+"NEEDLE"+long+"\n"), Query{Match: regexp.MustCompile("(?i)needle")}, budget)
	if text := Format(page.Lines); err != nil || page.Matches != 1 || !strings.Contains(text, "NEEDLE") || len(text) > 600 || !utf8.ValidString(text) {
		t.Errorf("%v, %q", err, text)
	}
}

func TestTheFailureIsFoundAnywhere(t *testing.T) {
	noise := rapid.SliceOfN(rapid.SampledFrom([]string{
		"ok  \tapp/errors\t0.1s\n", "test error::fails ... ok\n", "Error: logged by a test that passes\n", "retrying after failure\n", "\n",
		"##[group]more\n", "##[endgroup]\n", "##[warning]old\n", strings.Repeat("long ", 400) + "\n", "[ERROR] expected\n",
	}), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		failure := rapid.SampledFrom([]string{"--- FAIL: TestA (0s)\n    a_test.go:1: CAUSE\n", "  ● a › b\n\n    CAUSE\n", "a.ts(1,1): error TS1: CAUSE\n", "E   CAUSE\n"}).Draw(t, "failure")
		log := job(strings.Join(noise.Draw(t, "before"), "") + failure + strings.Join(noise.Draw(t, "after"), ""))
		if excerpt, err := Explain(strings.NewReader(log), nil, budget); err != nil || !strings.Contains(Format(excerpt.Lines), "CAUSE") {
			t.Fatalf("%v:\n%s", err, Format(excerpt.Lines))
		}
	})
}

func TestPagesJoinToTheWholeLog(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringMatching(`[a-zé ]{0,30}[a-z]`), 1, 80).Draw(t, "lines")
		log, size := stamp(0, strings.Join(want, "\n")), rapid.IntRange(200, 900).Draw(t, "budget")
		var got []string
		for from := 1; from > 0; {
			page, err := Read(strings.NewReader(log), Query{From: from}, size)
			if err != nil || page.Total != len(want) || len(page.Lines) == 0 || len(Format(page.Lines)) > size {
				t.Fatalf("from %d: %+v, %v", from, page, err)
			}
			for _, line := range page.Lines {
				got = append(got, line.Text)
			}
			from = page.Next
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzExplain(f *testing.F) {
	f.Add(header("a") + "=== RUN   T\n x\n--- FAIL: T\n/a.js\n 1:1 error x\nE   y\n" + exit)
	f.Add("\ufeff2026-03-01T10:00:00.1Z \x1b[31m\xff\r\n##[group]Run \n" + strings.Repeat("é", 300) + " error")
	f.Fuzz(func(t *testing.T, log string) {
		excerpt, text := explain(t, log)
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\r\x00") || strings.Count(text, "\n") != len(excerpt.Lines) || excerpt.Omitted < 0 {
			t.Fatalf("%+v", excerpt)
		}
		for _, line := range excerpt.Lines {
			page, _ := Read(strings.NewReader(log), Query{From: line.Number, To: line.Number}, 4*LongestLine)
			if len(page.Lines) != 1 || len(page.Lines[0].Text) <= lineWidth/2 && page.Lines[0] != line {
				t.Fatalf("%+v is %+v in the log", line, page.Lines)
			}
		}
	})
}

func BenchmarkExplain(b *testing.B) {
	log := job(repeat(20_000, "  ✓ returns an error when request %d fails\ncopied build/part.o to the cache in 3 ms") + "--- FAIL: TestA (0s)\n")
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		explain(b, log)
	}
}
