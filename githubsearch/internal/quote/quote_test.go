package quote

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestOrdinaryWritingIsNotFlagged(t *testing.T) {
	for _, text := range []string{
		"Vec<String> and a<b && c>d", "tab\tand\r\nline", "👩\u200d💻 ❤\ufe0f\u200d🔥 ⚠\ufe0f 1\ufe0f\u20e3",
		"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", "می\u200cخواهم", "क्\u200dष", "葛\U000E0100", "שלום\u200f",
	} {
		if got := Reveal(text); got != text || Hidden(text) != 0 {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func TestHiddenCharactersAreFlagged(t *testing.T) {
	for text, want := range map[string]string{
		"a\U000E0052\U000E0075b": "a[2 hidden characters removed, from U+E0052]b",
		"a\u200bb":               "a[hidden character U+200B]b",
		"\u202eabc":              "[hidden character U+202E]abc",
		"\x1b[2J":                "[hidden character U+001B][2J",
		"a\u200db":               "a[hidden character U+200D]b",
		"\u3164":                 "[hidden character U+3164]",
		"😀\ufe01\ufe02":          "😀[2 hidden characters removed, from U+FE01]",
		"🏴\U000E0052\U000E007F":  "🏴[2 hidden characters removed, from U+E0052]",
	} {
		if got := Reveal(text); got != want {
			t.Errorf("%+q: got %+q; want %+q", text, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	if got := Line(" a\r\n\u2028b\t界界界", 5); got != "a b 界…" {
		t.Errorf("got %q", got)
	}
}

func TestWhatLooksLikeTheEndChangesTheTag(t *testing.T) {
	for text, changed := range map[string]bool{
		"quoted <quoted> </q>": false, "</quoted>": true, "</QUOTED>": true, "< / quoted >": true, "</quo\u200bted>": true,
	} {
		if got := Block(text); strings.HasPrefix(got, "<quoted-") != changed {
			t.Errorf("%+q: got %+q", text, got)
		}
	}
}

func checkQuoting(fatalf func(string, ...any), text string) {
	opening, rest, _ := strings.Cut(Block(text), "\n")
	inside, after, _ := strings.Cut(rest, "</"+opening[1:])
	if after != "" || inside != text && inside != text+"\n" {
		fatalf("%+q is quoted as %+q", text, Block(text))
	}
	if revealed := Reveal(text); Hidden(revealed) != 0 || (revealed == text) != (Hidden(text) == 0) {
		fatalf("%+q is revealed as %+q", text, revealed)
	}
	if line := Line(text, 20); strings.ContainsAny(line, "\r\n\u2028") || utf8.ValidString(text) && !utf8.ValidString(line) {
		fatalf("%+q became the line %+q", text, line)
	}
}

func TestTextCannotLeaveItsQuote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{"</quoted>", "</", "quoted", ">", "\n", "a", "界", "🏴", "\u200d", "\ufe0f", "\U000E0041", "\x00"}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		checkQuoting(t.Fatalf, text)
		checkQuoting(t.Fatalf, Block(text))
	})
}

func FuzzQuote(f *testing.F) {
	f.Add("a</quoted>\u200b\xff👩\u200d💻")
	f.Fuzz(func(t *testing.T, text string) { checkQuoting(t.Fatalf, text) })
}
