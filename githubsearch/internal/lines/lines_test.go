package lines

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTake(t *testing.T) {
	for _, c := range []struct {
		text               string
		first, last, limit int
		want               Excerpt
	}{
		{"", 1, 0, 9, Excerpt{First: 1}},
		{"a\r\nb", 1, 0, 9, Excerpt{Text: "a\r\nb", First: 1, Last: 2, Total: 2}},
		{"a\nb\nc\n", 2, 2, 9, Excerpt{Text: "b\n", First: 2, Last: 2, Total: -1}},
		{"a\nb\n", 2, 9, 9, Excerpt{Text: "b\n", First: 2, Last: 2, Total: 2}},
		{"a\nb\n", 5, 0, 9, Excerpt{First: 5, Last: 4, Total: 2}},
		{"é\n界\n", 1, 0, 4, Excerpt{Text: "é\n界\n", First: 1, Last: 2, Total: 2}},
		{"a\nb\n", 1, 0, 3, Excerpt{Text: "a\n", First: 1, Last: 1, Total: -1, Cut: true}},
		{"a\n界界界\n", 2, 0, 2, Excerpt{Text: "界界", First: 2, Last: 2, Total: -1, Cut: true, MidLine: true}},
	} {
		if got, err := Take(strings.NewReader(c.text), c.first, c.last, c.limit); err != nil || got != c.want {
			t.Errorf("%q, lines %d-%d in %d: got %+v, %v; want %+v", c.text, c.first, c.last, c.limit, got, err, c.want)
		}
	}
}

func TestABrokenStreamIsNoShortFile(t *testing.T) {
	broken := func() io.Reader {
		return io.MultiReader(strings.NewReader("a\nb\nc"), iotest.ErrReader(io.ErrUnexpectedEOF))
	}
	if _, err := Take(broken(), 1, 0, 99); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	if got, err := Take(broken(), 1, 1, 99); err != nil || got.Text != "a\n" {
		t.Errorf("a range before the break: got %+v, %v", got, err)
	}
	if got := Count(broken()); got != -1 {
		t.Errorf("counted %d lines", got)
	}
}

func TestContinuingGivesTheWholeText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The long piece crosses the reader's buffer inside a character.
		pieces := []string{"a", "\n", "\r\n", "é", "😀", strings.Repeat("界", 11000)}
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 20).Draw(t, "pieces"), "")
		limit := rapid.IntRange(0, 5).Draw(t, "slack")
		longest := 0
		for line := range strings.Lines(text) {
			longest = max(longest, utf8.RuneCountInString(line))
		}
		var whole string
		for first, more := 1, true; more; {
			e, err := Take(strings.NewReader(text), first, 0, longest+limit)
			if err != nil || e.MidLine || e.Text == "" || utf8.RuneCountInString(e.Text) > longest+limit {
				t.Fatalf("from line %d: got lines to %d, %d bytes, %v", first, e.Last, len(e.Text), err)
			}
			whole, first, more = whole+e.Text, e.Last+1, e.Cut
		}
		if whole != text {
			t.Fatalf("got %d bytes of %d", len(whole), len(text))
		}
	})
}

func FuzzTake(f *testing.F) {
	f.Add("a\nb\r\n\xff界", uint8(1), uint8(2), uint8(4))
	f.Add("\x80\x80\x80\x80\x80\x80\x80\x80\x80", uint8(0), uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, text string, skip, span, limit uint8) {
		all := slices.Collect(strings.Lines(text))
		first, last := int(skip)+1, int(skip)+1+int(span)
		want := strings.Join(all[min(first-1, len(all)):min(last, len(all))], "")
		e, err := Take(strings.NewReader(text), first, last, int(limit)+1)
		if err != nil || !strings.HasPrefix(want, e.Text) || !e.Cut && e.Text != want || utf8.ValidString(text) && !utf8.ValidString(e.Text) {
			t.Fatalf("got %+v, %v; want %q", e, err, want)
		}
		if e.Total != -1 && e.Total != len(all) || Count(strings.NewReader(text)) != len(all) {
			t.Fatalf("got %+v for %d lines", e, len(all))
		}
	})
}
