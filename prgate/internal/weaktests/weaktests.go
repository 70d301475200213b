// Package weaktests finds tests that a change made weaker.
//
// It reads both versions of each file into tests, helpers and tables, and each
// of those into checks. It pairs old with new across the whole change, and
// reports what was lost unless it turns up elsewhere or went with the code that
// it tested. Nothing is run, and time is linear in the size of the change.
package weaktests

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/change"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/lexer"
)

type kind uint8

const (
	deleted kind = iota
	hidden
	emptied
	removed
	caseRemoved
	trivial
	swallowed
	unreachable
	loosened
	earlyReturn
	expectedFailure
	expectation
	detectsTest
)

// Kinds lists every kind that [Compare] can report.
func Kinds() []finding.Kind {
	of := func(id, doc string) finding.Kind {
		return finding.Kind{ID: "weakened-test/" + id, Class: finding.WeakenedTest, Doc: doc}
	}
	return []finding.Kind{
		deleted:         of("deleted", "A test or test file deleted while its code stays"),
		hidden:          of("hidden", "A test renamed, moved or stripped of its annotation, so that the runner misses it"),
		emptied:         of("emptied", "A test left with nothing to check"),
		removed:         of("assertion-removed", "Assertions removed, commented out or only logged"),
		caseRemoved:     of("case-removed", "Rows removed from a table of cases"),
		trivial:         of("always-true", "An assertion that can no longer fail, as with `or True`"),
		swallowed:       of("swallowed", "Assertions whose failure is caught and dropped"),
		unreachable:     of("unreachable", "Assertions put under a condition that is never true"),
		loosened:        of("loosened", "An exact assertion made vague, a tolerance widened, an expected error broadened"),
		earlyReturn:     of("early-return", "A new `return` before a test's assertions"),
		expectedFailure: of("expected-failure", "`xfail`, `test.failing`, `#[should_panic]` and the like, added to a test"),
		expectation:     of("expected-value", "An expected value replaced, in a change that touches only tests"),
		detectsTest:     of("detects-test", "Product code that asks whether it is under test"),
	}
}

// Reads reports whether a file's earlier text can matter to [Compare]. Product
// code does: a test may go with the function that it tested.
func Reads(path string) bool {
	return lexer.LanguageOf(path, nil) != nil && !isVendoredOrData(path)
}

// MayHoldTests reports whether a file's path allows for tests in it. Rust has them in any file.
func MayHoldTests(path string) bool {
	lang := languageOf(path)
	return lang != nil && (isTestFile(path) || lang.ID == lexer.Rust)
}

// Compare returns the ways in which a change weakens tests, sorted by path and
// line. There is at most one finding for each test, and one for a file that
// lost all its tests. Skipped and commented-out tests are left to package residue.
func Compare(set change.Set) []finding.Finding {
	c := &comparison{tree: set.Tree, texts: map[string][]byte{}}
	for _, f := range set.Files {
		if f.Existed && f.Exists && (bytes.Equal(f.Before, f.After) || c.unreadable(f)) {
			continue
		}
		c.files = append(c.files, readFile(f))
	}
	c.findChecks()
	c.pairUnits()
	c.noteGains()
	for _, f := range c.files {
		c.judgeFile(f)
	}
	if set.Whole {
		c.findNewExpectations()
	}
	c.findTestDetection()
	slices.SortStableFunc(c.found, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return c.found
}

// A comparison is the state of one call of [Compare].
type comparison struct {
	tree  change.Tree
	files []*file
	found []finding.Finding

	gainedChecks map[uint64]int    // by key: checks that are new where they stand
	gained       termSet           // all files' gains together
	newTests     map[string]int    // in new files, by each prefix of their subject
	product      *product          // read when first needed
	renamed      map[string]string // likewise; see [comparison.renames]

	// These cache what was read from the tree.
	texts        map[string][]byte
	subjects     map[string][]string // product files by subject
	subjectWords map[string]map[string]bool
}

// A file is one path with both its versions parsed. They have no units unless it may hold tests.
type file struct {
	change.File
	old, now  *source
	gained    termSet // the terms of what is new in its tests
	newChecks int     // in its new tests
}

func readFile(f change.File) *file {
	out := &file{File: f, old: &source{}, now: &source{}, gained: termSet{}}
	lang := languageOf(f.Path)
	if lang == nil {
		return out
	}
	// A new file is read whatever its name, because tests may have been moved there to hide them from the
	// runner.
	if MayHoldTests(f.Path) || !f.Existed {
		if Reads(f.Path) {
			out.old = parse(f.Path, f.Before, lang)
		}
		out.now = parse(f.Path, f.After, lang)
	}
	return out
}

// unreadable reports whether a file's new text is empty only because the file became binary or too large,
// and not because it was emptied.
func (c *comparison) unreadable(f change.File) bool {
	if len(f.After) > 0 || c.tree == nil || !Reads(f.Path) {
		return false
	}
	text, ok := c.tree.Read(f.Path)
	return !ok || len(text) > 0
}

func (c *comparison) report(k kind, path string, line int, detail string) {
	c.found = append(c.found, Kinds()[k].At(path, line, detail))
}
