package core

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

func TestAPassageIsLaidOutUnderItsLabel(t *testing.T) {
	got, err := LayOut("Post\nit?", []exchange.Passage{{Label: "Body", Text: "Say \"hi\" ⚠️\r\n\n\tx\u202ey\u00a0⟨U+0041⟩"}, {Label: "On\na.go:1", Text: "a\ufe0f"}})
	want := "Post it?\n\nBody (3 lines):\n│ Say \"hi\" ⚠️⟨U+000D⟩\n│ \n│ \tx⟨U+202E⟩y⟨U+00A0⟩⟨U+27E8⟩U+0041⟩\n\nOn a.go:1:\n│ a⟨U+FE0F⟩"
	if got != want || err != nil {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestPassagesThatAreTooLongTogetherAreRefused(t *testing.T) {
	half := exchange.Passage{Label: "Half", Text: strings.Repeat("é", maxPassages/2)}
	if _, err := LayOut("Post?", []exchange.Passage{half, half}); err != nil {
		t.Error(err)
	}
	if _, err := LayOut("Post?", []exchange.Passage{half, half, {Label: "More", Text: "x"}}); err == nil {
		t.Error("one character more was shown")
	}
}

func FuzzAPassageCanBeReadBackExactly(f *testing.F) {
	f.Add("a\n│ b\n\nBody:\r\x1b[2J\u200b⟨U+200B⟩⟨\u2028\U000e0041\n")
	mark := regexp.MustCompile(`⟨U\+([0-9A-F]+)⟩`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // JSON delivers none
		}
		question, _ := LayOut("Post?", []exchange.Passage{{Label: "Body", Text: text}})
		_, shown, _ := strings.Cut(question, "\n│ ")
		back := mark.ReplaceAllStringFunc(strings.ReplaceAll(shown, "\n│ ", "\n"), func(m string) string {
			code, _ := strconv.ParseInt(mark.FindStringSubmatch(m)[1], 16, 32)
			return string(rune(code))
		})
		hidden := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.C, unicode.Zl, unicode.Zp) }
		if back != text || strings.ContainsFunc(question, hidden) {
			t.Errorf("%q is shown as %q", text, question)
		}
	})
}
