package argv

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func collect(o *output, kept *[]byte, from io.Reader) {
	_, _ = io.Copy(stream{o, kept}, from) // neither end can fail
}

func TestTheKeptOutputIsTheLongestWholeStart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, budget := rapid.String().Draw(t, "text"), rapid.IntRange(0, 40).Draw(t, "budget")
		o := &output{room: budget}
		if rapid.Bool().Draw(t, "byte by byte") {
			collect(o, &o.stdout, iotest.OneByteReader(strings.NewReader(text)))
		} else {
			collect(o, &o.stdout, strings.NewReader(text))
		}
		r := o.result()
		cut := len(text) > budget
		if r.Truncated != cut {
			t.Fatalf("truncated %v", r.Truncated)
		}
		if !strings.HasPrefix(text, string(r.Stdout)) || !cut && string(r.Stdout) != text || !utf8.Valid(r.Stdout) ||
			len(r.Stdout) > budget || cut && len(r.Stdout) <= budget-utf8.UTFMax {
			t.Fatalf("kept %q", r.Stdout)
		}
	})
}

func TestBinaryOutputIsUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := string(rapid.SliceOf(rapid.Byte()).Draw(t, "data"))
		o := &output{room: len(data)}
		collect(o, &o.stderr, iotest.OneByteReader(strings.NewReader(data)))
		if r := o.result(); string(r.Stderr) != data || r.Truncated {
			t.Fatalf("got %+v", r)
		}
	})
}
