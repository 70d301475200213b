package shape

import "strings"

// Nearest returns the word of valid that is fewest edits from word, ignoring
// letter case, or "" if valid is empty.
func Nearest(word string, valid []string) string {
	const longest = 100 // bounds the work on a hostile key
	word = strings.ToLower(word[:min(len(word), longest)])
	best, least := "", -1
	for _, candidate := range valid {
		if d := distance(word, strings.ToLower(candidate)); least < 0 || d < least {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts insertions and deletions, so that a shortened key such as
// "ledger" stays near "ledgerPath".
func distance(a, b string) int {
	common := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			above := common[j+1]
			if a[i] == b[j] {
				common[j+1] = diagonal + 1
			} else {
				common[j+1] = max(above, common[j])
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}
