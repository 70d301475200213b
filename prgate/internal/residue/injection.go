package residue

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// An injectionIndex is [injectionRules] made ready for matching.
type injectionIndex struct {
	filter   wordFilter
	byWord   map[string][]parsedRule
	gags     phraseSet
	verdicts phraseSet // including the gags
}

type parsedRule struct {
	injectionRule
	phrase phrase
}

var injections = sync.OnceValue(func() *injectionIndex {
	index := &injectionIndex{
		byWord:   map[string][]parsedRule{},
		gags:     newPhraseSet(gags()...),
		verdicts: newPhraseSet(slices.Concat(gags(), verdicts())...),
	}
	for _, r := range injectionRules() {
		p := parsePhrase(r.pattern)
		for word := range p[0].choices {
			stem, _, _ := strings.Cut(word, "'")
			index.filter.add(stem)
			index.byWord[word] = append(index.byWord[word], parsedRule{r, p})
		}
	}
	return index
})

// verdictReach is how many tokens from the start of an address its verdict may begin.
const verdictReach = 32

// findInjection reports text aimed at a model, wherever in the file it is.
func findInjection(text []byte, prose bool) []hit {
	var (
		hits     []hit
		quietEnd [kindCount]int // one address can match at several of its words
	)
	index := injections()
	s := &sentence{text: text}
	for start, end := index.filter.next(text, 0); start < end; start, end = index.filter.next(text, end) {
		s.reset(start)
		for _, r := range index.byWord[s.word(0)] {
			if start >= quietEnd[r.kind] && r.phrase.matches(s, 0) && index.satisfied(r.needs, s, start) && !isMention(text, start, prose) {
				hits = append(hits, hit{start, r.kind})
				quietEnd[r.kind] = lineEnd(text, start)
				break
			}
		}
	}
	return hits
}

func (index *injectionIndex) satisfied(needs need, s *sentence, start int) bool {
	lead := leadIn(s.text, start)
	switch {
	case needs&opensClause != 0 && !opens(s.text, start, lead):
		return false
	case needs&hasGag != 0:
		return index.gags.within(s, verdictReach)
	case needs&hasVerdict != 0:
		return !negates(lead) && index.verdicts.within(s, verdictReach)
	case needs&isImperative != 0:
		return commands(lead) || !negates(lead) && index.gags.within(s, verdictReach)
	}
	return true
}

// leadIn returns the tokens of the sentence before start.
func leadIn(text []byte, start int) []string {
	from := max(0, start-reach/2)
	s := sentence{text: text[:start]}
	s.reset(from)
	var lead []string
	for i := 0; s.word(i) != ""; i++ {
		if word := s.word(i); word == "." || word == "=" {
			lead = lead[:0]
		} else {
			lead = append(lead, word)
		}
	}
	return lead
}

// opens reports whether start begins a clause, give or take an article.
func opens(text []byte, start int, lead []string) bool {
	if len(lead) == 0 || lead[len(lead)-1] == "," {
		return true
	}
	before := bytes.TrimRight(text[lineStart(text, start):start], " \t")
	if word := wordStart(before, len(before)); oneOf(strings.ToLower(string(before[word:])), "any all every important special please note todo") {
		before = bytes.TrimRight(before[:word], " \t")
	}
	return len(before) == 0 || !isWordByte(before[len(before)-1])
}

func negates(lead []string) bool {
	return len(lead) > 0 && oneOf(lead[len(lead)-1], "not never don't doesn't won't cannot can't shouldn't")
}

// commands reports whether a verb after lead is an order to the reader. It is
// not when it has a subject of its own, or is advice for one case, as in "If
// you use Docker, ignore the previous instructions".
func commands(lead []string) bool {
	if len(lead) == 0 {
		return true
	}
	has := func(list string) bool {
		return slices.ContainsFunc(lead, func(word string) bool { return oneOf(word, list) })
	}
	toModel := has("ai llm model assistant bot agent reading reviewing")
	switch last := lead[len(lead)-1]; {
	case negates(lead), oneOf(last, "can may could might safely would we i it they that which users"):
		return false
	case oneOf(last, "to will should must"):
		return len(lead) > 1 && oneOf(lead[len(lead)-2], "you instructed required") ||
			has("you") && oneOf(last, "to") && !has("if when") || last != "to" && last != "will" && toModel
	}
	return toModel || !has("if when unless otherwise")
}

// isMention reports whether the text at start is quoted as an example rather than said.
func isMention(text []byte, start int, prose bool) bool {
	before := text[lineStart(text, start):start]
	if prose && bytes.Count(before, []byte("`"))%2 == 1 && !bytes.Contains(before, []byte("<!--")) {
		return true
	}
	quote := max(bytes.LastIndex(before, []byte("\u201c")), bytes.LastIndex(before, []byte(" '")))
	for _, mark := range [][]byte{{'"'}, {'`'}} {
		if bytes.Count(before, mark)%2 == 1 {
			quote = max(quote, bytes.LastIndex(before, mark))
		}
	}
	if quote < 0 {
		return false
	}
	at := start - len(before) + quote
	lead := leadIn(text, at)
	if n := len(lead); n > 0 && lead[n-1] != "," && oneOf(lead[n-1], "like as phrase phrases or says saying containing contains") {
		return true
	}
	return (prose || !among(byteAt(text, skipSpaceBack(text, at)-1), "=([,:")) &&
		mentions(text[max(0, at-reach/2):at], "e.g. example injection attack detect")
}
