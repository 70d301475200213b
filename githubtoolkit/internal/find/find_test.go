package find

import (
	"slices"
	"strings"
	"testing"
)

func TestMergedTypesKeepTheSort(t *testing.T) {
	of := func(comments ...int64) (r results) {
		for _, n := range comments {
			r.Items = append(r.Items, issueHit{Number: int(n), ranks: map[string]int64{"comments": n}})
		}
		return r
	}
	for sort, want := range map[string][]int{"": {9, 5, 7}, "comments": {9, 7, 6}} {
		var got []int
		for _, item := range merge(of(9, 7, 6), of(5, 1), issuesInput{scope: scope{Limit: 3}, Sort: sort}).Items {
			got = append(got, item.(issueHit).Number)
		}
		if !slices.Equal(got, want) {
			t.Errorf("sort %q: got %v", sort, got)
		}
	}
}

func FuzzSplitLosesOnlySpace(f *testing.F) {
	f.Add(` a label:"b  c" "d\" e" `)
	f.Fuzz(func(t *testing.T, query string) {
		bare := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace
		if got := strings.Join(split(query), " "); bare(got) != bare(query) {
			t.Errorf("%q became %q", query, got)
		}
	})
}
