package core

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// maxPassages is the most characters that the passages of one question may hold together.
const maxPassages = 500_000

// LayOut returns a question on one line, and the passages below it.
func LayOut(question string, passages []exchange.Passage) (string, error) {
	size := 0
	for _, p := range passages {
		size += utf8.RuneCountInString(p.Text)
	}
	if size > maxPassages {
		return "", fmt.Errorf("the person must be able to read this text, but it has %d characters, and a question shows at most %d; nothing was changed. Shorten or split it", size, maxPassages)
	}
	var b strings.Builder
	b.WriteString(OneLine(question))
	for _, p := range passages {
		b.WriteString("\n\n" + OneLine(p.Label))
		if lines := strings.Count(p.Text, "\n") + 1; lines > 1 { // the rest may be scrolled out of sight
			fmt.Fprintf(&b, " (%d lines)", lines)
		}
		b.WriteString(":")
		for line := range strings.SplitSeq(p.Text, "\n") {
			b.WriteString("\n│ ")
			writeVisibly(&b, line)
		}
	}
	return b.String(), nil
}

func writeVisibly(b *strings.Builder, line string) {
	var before rune
	for i, r := range line {
		// A literal "⟨U+" is escaped too, so that the text cannot imitate an escape.
		if unseen(before, r) || strings.HasPrefix(line[i:], "⟨U+") {
			fmt.Fprintf(b, "⟨%U⟩", r)
		} else {
			b.WriteRune(r)
		}
		before = r
	}
}

// unseen reports whether r shows as nothing, passes for a space, or moves other text.
func unseen(before, r rune) bool {
	const emojiStyle, blankBraille = 0xFE0F, 0x2800
	switch r {
	case ' ', '\t':
		return false
	case emojiStyle:
		return !unicode.Is(unicode.So, before)
	}
	return !unicode.IsPrint(r) || r == blankBraille || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// OneLine joins lines and escapes invisible characters, so that the model's text cannot disguise a question.
func OneLine(text string) string { return Printable(strings.Join(strings.Fields(text), " ")) }

// Printable escapes control and invisible characters.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
