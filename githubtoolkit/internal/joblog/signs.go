package joblog

import (
	"regexp"
	"strings"
	"sync"
)

// A weight says how surely a line is about the failure.
type weight int

const (
	plain     weight = iota
	mention          // it has a word such as "error"
	complaint        // an exception or error message, which a passing test may also print
	tally            // a runner's list or count of failures
	verdict          // a runner or compiler says what failed and why
	weights
)

// A sign is a kind of line, and how many lines around it belong to it.
type sign struct {
	weight        weight
	before, after int
	needle        string // spares most lines the pattern
	pattern       *regexp.Regexp
}

// signs are tried in order, on a line without its indentation.
var signs = sync.OnceValue(func() (all []sign) {
	add := func(w weight, before, after int, pattern string, needles ...string) {
		compiled := regexp.MustCompile(pattern)
		for _, needle := range needles {
			all = append(all, sign{w, before, after, needle, compiled})
		}
	}
	// Wrappers that only repeat that something failed, and advice that fits any failure.
	add(plain, 0, 0, `^\[ERROR\]\s*($|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|Please refer to|After correcting|See )|^npm (ERR!|error) (A complete log|\s*/\S+\.log|$)`, "[ERROR]", "npm ")
	add(tally, 0, 0, `^(g?make(\[\d+\])?: \*\*\* |error: (could not compile|test failed|aborting due)|ELIFECYCLE|ninja: build stopped)`, "***", "error: ", "ELIFECYCLE", "ninja: ")

	// Go. A test's own messages count only through its verdict.
	add(plain, 0, 0, `^\S+_test\.go:\d+: `, "_test.go:")
	add(verdict, 0, 10, `^--- FAIL: `, "--- FAIL")
	add(verdict, 1, 12, `^(panic: |fatal error: |WARNING: DATA RACE)`, "panic: ", "fatal error: ", "DATA RACE")
	add(verdict, 1, 3, `^(vet: )?\S+\.go:\d+:\d+: `, ".go:")
	add(tally, 0, 0, `^FAIL\t`, "FAIL\t")
	// Jest, Vitest, Mocha, Playwright, RSpec, node:test and TAP
	add(plain, 0, 0, `^● (Console|Deprecation Warning|Validation Warning)`, "● ")
	add(verdict, 0, 14, `^● \S`, "● ")
	add(verdict, 0, 14, `^FAIL .*( > |\[ .* \]$)`, "FAIL ")
	add(verdict, 0, 12, `^⎯+ (Unhandled (Rejection|Error)|Uncaught Exception) ⎯`, "⎯")
	add(verdict, 0, 16, `^(\d+ failing$|Failures:$|✖ failing tests:)`, " failing", "Failures:")
	add(verdict, 0, 12, `^(\d+\) \[.+\] › |not ok \d+ )`, "] › ", "not ok ")
	add(tally, 0, 0, `^(FAIL |[✕×✗✘] |rspec \./)`, "FAIL ", "✕", "×", "✗", "✘", "rspec ")
	add(tally, 0, 0, `^((Tests|Test Suites|Test Files):? +[1-9]\d* failed|✖ \d+ problem|Found [1-9]\d* error|\d+ examples?, [1-9])`, " failed", "✖", "Found ", " example")
	// pytest and unittest
	add(tally, 0, 0, `^_{3,} \S*[^_ ].* _{3,}$`, "___ ")
	add(verdict, 4, 8, `^E {2,}\S`, "E  ")
	add(verdict, 0, 12, `^(FAIL|ERROR): \w+ \(.+\)`, "FAIL: ", "ERROR: ")
	add(tally, 0, 0, `^(FAILED |ERROR \S+\.py|=+ .*\b[1-9]\d* (failed|errors?)\b)`, "FAILED ", "ERROR ", "== ")
	add(verdict, 0, 4, `^\S+\.pyi?:\d+:\d+: [A-Z]+\d+ `, ".py")
	// Rust
	add(verdict, 0, 10, `^error\[\w+\]: `, "error[")
	add(verdict, 0, 6, `^thread '.*'.* (panicked at|has overflowed)`, "thread '")
	add(tally, 0, 0, `^test (result: FAILED|.* \.\.\. FAILED$)`, "FAILED")
	// Maven and Gradle
	add(verdict, 0, 5, `<<< (FAILURE|ERROR)!$|^\[ERROR\] \S+:\[\d+,\d+\] `, "<<< ", "[ERROR] ")
	add(tally, 0, 0, `^\[ERROR\] +(Tests run: |\w+\.\w+:\d+ )`, "[ERROR] ")
	add(verdict, 0, 2, `^\[ERROR\] Failed to execute goal`, "[ERROR] ")
	add(tally, 0, 0, `^(> Task \S+ FAILED|BUILD FAILED|\[INFO\] BUILD FAILURE|\d+ tests completed, \d+ failed)`, "FAIL", " completed, ")
	add(verdict, 0, 5, `^(\S.* > .* FAILED$|\* What went wrong:|e: \S+\.kts?:)`, " FAILED", "went wrong", ".kt")
	// .NET and CTest
	add(verdict, 0, 8, `^(Failed \S.* \[.*s\]$|\[  FAILED  \] |\S+:\d+: Failure$|The following tests FAILED)`, "Failed ", "FAILED", ": Failure")
	// tsc, ESLint, compilers and linkers
	add(verdict, 0, 3, `\berror [A-Z]{2,}\d+ ?: `, "error ")
	add(verdict, 0, 0, `^\d+:\d+ +error +\S`, " error ")
	add(verdict, 1, 4, `^\S+(:\d+){1,2}: (fatal )?error\b|: undefined reference to |^Undefined symbols for |^CMake Error`, "error", "undefined reference", "Undefined symbols", "CMake Error")
	add(verdict, 0, 8, `^(==\d+==ERROR: |Failed to compile\.|FATAL ERROR: )`, "ERROR: ", "Failed to compile")

	add(complaint, 0, 12, `^npm (ERR!|error) `, "npm ")
	add(complaint, 6, 5, `^(Uncaught |Caused by: |Exception in thread ".*" )?[\w.$]*(Error|Exception)( \[\w+\])?(: |$)`, "Error", "Exception")
	add(complaint, 2, 8, `^(\[?(error|ERROR|FATAL|fatal)[\]: ]|E: |ERR_\w+ )`, "error", "ERR", "FATAL", "fatal", "E: ")
	add(complaint, 2, 2, `: (command not found|not found|No such file or directory|Permission denied)$|Segmentation fault|No space left on device|(^|\d )Killed\b`,
		"not found", "No such file", "Permission denied", "Segmentation", "No space", "Killed")
	add(mention, 1, 2, `(?i)(^|[^\w/.-])(errors?|fail(ed|ure|s)?|fatal|cannot|unable to|timed out)($|[^\w/.-]|\.$)`,
		"rror", "RROR", "ail", "FAIL", "atal", "annot", "nable to", "imed out")
	return all
})

// longestJudged is how much of a line the patterns see.
const longestJudged = 2000

// judge returns the sign of a bare line, and where in the line it is.
func judge(text string) (sign, int) {
	start := text[:min(len(text), longestJudged)]
	for i := range signs() {
		s := &signs()[i]
		if at := strings.Index(start, s.needle); at >= 0 && s.pattern.MatchString(start) {
			return *s, at
		}
	}
	return sign{}, 0
}

// tags is what Docker, Compose, Turborepo and pnpm put before a child's lines.
var tags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(#\d+ \d+\.\d+|[\w.-]+-\d+ +\||[@\w/.-]+:(test|build|lint|check|type)[\w:-]*:|[\w.-]+/[\w/.-]+ (test|build|lint|check|type)[\w:-]*:)( |$)`)
})

// bare is a line without such a tag and without indentation.
func bare(text string) string {
	start := text[:min(len(text), 80)]
	if strings.HasPrefix(start, "#") || strings.Contains(start, " | ") || strings.Contains(start, ": ") || strings.HasSuffix(start, ":") {
		text = text[len(tags().FindString(start)):]
	}
	return strings.TrimSpace(text)
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// passing reports whether a bare line tells of progress or success, whatever words it holds.
func passing(text string) bool {
	return hasPrefix(text, "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "ok ", "ok\t", "PASS", "?  ", "✓", "✔", "√", "○ ",
		"Compiling ", "Downloading ", "Downloaded ", "Checking ", "go: downloading ", "[INFO] Download", "[INFO] Running ", "[INFO] Tests run", "Passed ", "[       OK ]", "[ RUN ") ||
		strings.HasSuffix(text, " ... ok") || strings.HasSuffix(text, "... ignored") || strings.HasSuffix(text, " PASSED") || strings.HasSuffix(text, " SKIPPED") ||
		strings.HasSuffix(text, "%]") && !strings.Contains(text, " FAILED") && !strings.Contains(text, " ERROR")
}

// filler reports whether a bare line adds nothing: a rule, a marker, a warning or a library's stack frame.
func filler(text string) bool {
	if strings.HasPrefix(text, "at ") {
		return strings.Contains(text, "node_modules") || strings.Contains(text, "node:") ||
			hasPrefix(text[3:], "java.", "jdk.", "org.junit.", "org.gradle.", "org.apache.maven.", "app//org.junit.")
	}
	if hasPrefix(text, "testing.tRunner", "created by testing.", "panic({") || strings.Contains(text, "/src/testing/testing.go:") || strings.Contains(text, "/src/runtime/panic.go:") {
		return true
	}
	return strings.Trim(text, "-=_⎯─|^~ \t") == "" || text == "[INFO]" || text == "[ERROR]" || text == "npm error" || text == "npm ERR!" ||
		hasPrefix(text, "##[endgroup]", "##[debug]", "##[warning]", "npm warn", "npm WARN", "[INFO] ---", "note: run with `RUST_BACKTRACE")
}

// closing reports whether the text of an ##[error] says only that a step ended badly.
func closing(text string) bool {
	return hasPrefix(text, "Process completed with exit code", "The operation was canceled", "The job running on runner", "The job has exceeded", "The runner has received a shutdown") ||
		strings.HasPrefix(text, "The process '") && strings.Contains(text, "failed with exit code") ||
		strings.HasPrefix(text, "The action ") && strings.Contains(text, "has timed out")
}
