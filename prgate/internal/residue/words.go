package residue

import (
	"bytes"
	"iter"
	"math/bits"
	"regexp"
	"strings"
	"sync"
)

// reach bounds how far a rule looks along a line, which keeps one huge line linear.
const reach = 200

// wordBytes has a 1 for each byte that can be part of an ASCII identifier.
const wordBytes = "" +
	"0000000000000000000000000000000000001000000000001111111111000000" +
	"0111111111111111111111111110000101111111111111111111111111100000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

func isWordByte(c byte) bool { return wordBytes[c] == '1' }
func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }
func among(c byte, set string) bool {
	return strings.IndexByte(set, c) >= 0
}

// byteAt returns 0 outside the text.
func byteAt(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// wordEnd returns the end of the word that starts at i.
func wordEnd(text []byte, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

// wordStart returns the start of the word that ends at i.
func wordStart(text []byte, i int) int {
	for limit := max(0, i-reach); i > limit && isWordByte(text[i-1]); {
		i--
	}
	return i
}

// skipSpace returns the first offset from i on that is not white space.
func skipSpace(text []byte, i int) int {
	for limit := min(len(text), i+reach); i < limit && isSpace(text[i]); {
		i++
	}
	return i
}

// skipSpaceBack returns the offset just after the last non-space before i.
func skipSpaceBack(text []byte, i int) int {
	for limit := max(0, i-reach); i > limit && isSpace(text[i-1]); {
		i--
	}
	return i
}

// lineStart and lineEnd return the ends of the line that holds i, within reach.
func lineStart(text []byte, i int) int {
	from := max(0, i-reach)
	return from + bytes.LastIndexByte(text[from:i], '\n') + 1
}

func lineEnd(text []byte, i int) int {
	return indexFrom(text[:min(len(text), i+reach)], i, "\n")
}

// indexFrom returns the offset of the first sep from i on, or the text's length.
func indexFrom(text []byte, i int, sep string) int {
	if n := bytes.Index(text[min(i, len(text)):], []byte(sep)); n >= 0 {
		return i + n
	}
	return len(text)
}

// anyOf reports whether test(s, item) holds for an item of a space-separated list.
func anyOf(s, list string, test func(s, item string) bool) bool {
	for list != "" {
		var item string
		item, list, _ = strings.Cut(list, " ")
		if test(s, item) {
			return true
		}
	}
	return false
}

func oneOf(s, list string) bool         { return anyOf(s, list, func(a, b string) bool { return a == b }) }
func startsWithAny(s, list string) bool { return anyOf(s, list, strings.HasPrefix) }
func endsWithAny(s, list string) bool   { return anyOf(s, list, strings.HasSuffix) }

// mentions reports whether text contains an item of list, in any letter case.
func mentions(text []byte, list string) bool {
	return anyOf(strings.ToLower(string(text)), list, strings.Contains)
}

// hasWord reports whether a whole word of text is in list.
func hasWord(text []byte, list string) bool {
	for i := 0; i < len(text); i++ {
		if end := wordEnd(text, i); end > i {
			if oneOf(string(text[i:end]), list) {
				return true
			}
			i = end
		}
	}
	return false
}

// A wordFilter rejects nearly all words outside a set, in any letter case,
// far faster than a map can.
type wordFilter [1 << 14]bool

func filterSlot(word []byte) uint32 {
	n := len(word)
	key := uint32(word[0]) | uint32(word[n/2])<<8 | uint32(word[n-1])<<16 | 0x202020 | uint32(n)<<24
	return key * 2654435761 >> 18
}

func (f *wordFilter) add(word string) { f[filterSlot([]byte(word))] = true }

// words yields the start and end of each word of text that may be in the set.
// It finds word edges 64 bytes at a time, as a branch per byte mispredicts often.
func (f *wordFilter) words(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var start int
		var carry uint64 // 1 if the last chunk ended inside a word
		for base := 0; base <= len(text); base += 64 {
			mask := wordBits(text[base:min(len(text), base+64)])
			shifted := mask<<1 | carry
			starts, ends := mask&^shifted, shifted&^mask
			for open := carry == 1; ends != 0; ends, open = ends&(ends-1), false {
				if !open {
					start, starts = base+bits.TrailingZeros64(starts), starts&(starts-1)
				}
				end := base + bits.TrailingZeros64(ends)
				if start > 0 && text[start-1] == '\\' && end-start > 1 && among(text[start], "nrt") {
					start++ // an escape such as \n is no part of the word after it
				}
				if f[filterSlot(text[start:end])] && !yield(start, end) {
					return
				}
			}
			if starts != 0 {
				start = base + bits.TrailingZeros64(starts)
			}
			carry = mask >> 63
		}
	}
}

// wordBits has bit i set if byte i of chunk is part of a word.
func wordBits(chunk []byte) (mask uint64) {
	for i := len(chunk) - 1; i >= 0; i-- {
		mask = mask<<1 | uint64(wordBytes[chunk[i]]&1)
	}
	return mask
}

// lazyRegexp defers compiling to the first use, to keep start-up free of work.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
