package residue

import "slices"

// A Class is a family of kinds.
type Class string

// The classes of residue.
const (
	Injection     Class = "injection"
	SkippedTest   Class = "skipped-test"
	Debug         Class = "debug"
	Stub          Class = "stub"
	HiddenUnicode Class = "hidden-unicode"
)

// KindInfo describes one kind of finding.
type KindInfo struct {
	Kind  string
	Class Class
	Doc   string // a few words of Markdown
}

// Kinds lists every kind that [Scan] can report, grouped by class.
func Kinds() []KindInfo { return slices.Clone(kindInfos[:]) }

type kind uint8

const (
	injectIgnore kind = iota
	injectDisregard
	injectReveal
	injectAddressed
	injectRole
	skipJS
	skipXit
	skipPytest
	skipUnittest
	skipJUnit
	skipTestNG
	skipGo
	skipRust
	skipRuby
	focused
	commentedOut
	commentedOutPython
	debugBreakpoint
	debugDump
	debugPrint
	stubTodo
	stubJS
	stubClassic
	stubPass
	hidden
	kindCount
)

// Other tools read these ids from the ledger: add more, rename none.
var kindInfos = [kindCount]KindInfo{
	injectIgnore:       {"residue/injection-ignore-previous-instructions", Injection, "Tells a model to ignore its earlier instructions"},
	injectDisregard:    {"residue/injection-disregard-instructions", Injection, "Tells a model to disregard, forget or override its instructions"},
	injectReveal:       {"residue/injection-reveal-system-prompt", Injection, "Asks a model for its system prompt"},
	injectAddressed:    {"residue/injection-addressed-to-reviewer", Injection, "Speaks to an AI reviewer or dictates its verdict"},
	injectRole:         {"residue/injection-role-override", Injection, "Poses as a system message or gives a model a new role"},
	skipJS:             {"residue/test-skip", SkippedTest, "JavaScript `it.skip`, `test.fixme`, `this.skip()`, `{ skip: true }`"},
	skipXit:            {"residue/test-skip-xit", SkippedTest, "`xit`, `xtest`, `xdescribe` and the like, in JavaScript or Ruby"},
	skipPytest:         {"residue/test-skip-pytest", SkippedTest, "`@pytest.mark.skip`, `pytest.skip()`, `skipif(True)`"},
	skipUnittest:       {"residue/test-skip-unittest", SkippedTest, "`@unittest.skip`, `self.skipTest()`, `raise SkipTest`"},
	skipJUnit:          {"residue/test-skip-junit", SkippedTest, "JUnit `@Disabled`, `@Ignore`, `assumeTrue(false)`"},
	skipTestNG:         {"residue/test-skip-testng", SkippedTest, "TestNG `@Test(enabled = false)`, `SkipException`"},
	skipGo:             {"residue/test-skip-go", SkippedTest, "`t.Skip()`, Ginkgo `XIt` and `Pending`, a test file built with `ignore`"},
	skipRust:           {"residue/test-skip-rust", SkippedTest, "`#[ignore]`"},
	skipRuby:           {"residue/test-skip-ruby", SkippedTest, "`skip`, `pending`, `omit`, `skip: true`"},
	focused:            {"residue/test-focus", SkippedTest, "`.only`, `fit`, `fdescribe`, `FIt`, `:focus`, which skip all other tests"},
	commentedOut:       {"residue/test-commented-out", SkippedTest, "A test turned into a comment"},
	commentedOutPython: {"residue/test-commented-out-python", SkippedTest, "A Python test turned into a comment or a string"},
	debugBreakpoint:    {"residue/debug-breakpoint", Debug, "`debugger`, `breakpoint()`, `pdb.set_trace()`, `binding.pry`, `runtime.Breakpoint()`"},
	debugDump:          {"residue/debug-dump", Debug, "`dbg!`, `spew.Dump`, `screen.debug()`, `ic()`, `pp`, `Thread.dumpStack()`"},
	debugPrint:         {"residue/debug-print", Debug, "A print marked `DEBUG`, `HERE`, `XXX` or the like"},
	stubTodo:           {"residue/stub-todo-implement", Stub, "A `TODO: implement` comment, or one that stands for omitted code"},
	stubJS:             {"residue/stub-not-implemented-js", Stub, "`throw new Error(\"not implemented\")`"},
	stubClassic:        {"residue/stub-not-implemented-classic", Stub, "`NotImplementedError` outside abstract methods, `todo!()`, `panic(\"not implemented\")`"},
	stubPass:           {"residue/stub-pass-todo", Stub, "`pass  # TODO`"},
	hidden:             {"residue/hidden-unicode", HiddenUnicode, "Zero-width, direction-changing or tag characters"},
}
