package weaktests

import (
	"maps"
	"path"
	"strings"
	"testing"
)

func compareWhole(before, after project) string {
	set := diff(before, after)
	set.Whole = true
	return kindsOf(Compare(set))
}

func TestANewExpectedValue(t *testing.T) {
	// In each row, «old|new» marks what changes. A row that starts with "-" is honest work.
	rows := map[string][]string{
		".ts": {
			"expect(total(a)).toBe(«6|7»)", "expect(f(1)).toEqual({ id: «4|5», tags: ['a'] })", "assert.strictEqual(name(a), «'Ada'|'ada'»)",
			"expect(paid(a)).toBe(«true|false»)", "await request(app).get('/').expect(«200|500»)",
			"const cases = [[1, 2], [3, «4|5»]]\nfor (const [a, b] of cases) expect(f(a)).toBe(b)",
			"-expect(total(«1|2»)).toBe(«6|12»)", "-expect(list[«0|1»]).toBe(6)", "-const a = «1|2»\nexpect(total(a)).toBe(«6|12»)",
			"-assert.equal(total(a), 6, «'totl'|'total'»)", "-expect(name).toBe(«'Ada'|\"Ada\"»)",
			"-const cases = [[1, 2], [«3|4», «4|5»]]\nfor (const [a, b] of cases) expect(f(a)).toBe(b)",
		},
		".py": {
			"assert slug('A b') == «'a-b'|'a b'»", "self.assertEqual(total(a), [«6|7», 1])",
			"-assert slug(«'A b'|'A c'») == «'a-b'|'a-c'»", "-assert total(a) == 6, «'totl'|'total'»",
		},
		".go": {
			"if got := Total(a); got != «6|7» {\nt.Errorf(«\"want 6\"|\"want 7\"», got)\n}", "assert.Equal(t, «\"a\"|\"b\"», Name(a))",
			"-if got := Total(a); got != 6 {\nt.Errorf(«\"wnat 6\"|\"want 6\"», got)\n}", "-if got := Total(«1|2»); got != 6 {\nt.Fail()\n}",
		},
		".rs":   {"assert_eq!(total(a), Some(«6|7»));", "-assert_eq!(total(«1|2»), 6);"},
		".java": {"assertEquals(«6|7», total(a));", "-assertEquals(«\"totl\"|\"total\"», 6, total(a));"},
		".rb":   {"assert_equal «6|7», total(a)", "expect(total(a)).to eq(«6|7»)", "-assert_equal 6, total(«1|2»)"},
	}
	for _, f := range frames() {
		for _, row := range rows[path.Ext(f.path)] {
			want := "expected-value"
			if rest, honest := strings.CutPrefix(row, "-"); honest {
				row, want = rest, ""
			}
			if got := compareWhole(f.with(sideOf(row, 0)), f.with(sideOf(row, 1))); got != want {
				t.Errorf("%s: %s: got %q, want %q", f.path, row, got, want)
			}
		}
	}
}

func sideOf(row string, side int) (text string) {
	for part := range strings.SplitSeq(row, "«") {
		if both, rest, marked := strings.Cut(part, "»"); marked {
			part = strings.Split(both, "|")[side] + rest
		}
		text += part
	}
	return text
}

func TestAnotherChangeExplainsANewExpectedValue(t *testing.T) {
	f := frames()[0]
	for other, want := range map[string]string{"README.md": "expected-value", "src/cart.ts": "", "package.json": "", "test/fixtures/cart.json": "", "requirements.txt": ""} {
		before, after := f.with("expect(total(a)).toBe(6)"), f.with("expect(total(a)).toBe(7)")
		maps.Copy(before, project{other: "1"})
		maps.Copy(after, project{other: "2"})
		if got := compareWhole(before, after); got != want {
			t.Errorf("beside %s: got %q, want %q", other, got, want)
		}
	}
	const rust = "fn fee() -> u8 { «1|2» }\n#[test]\nfn has_fee() { assert_eq!(fee(), «1|2»); }\n"
	if got := compareWhole(project{"src/lib.rs": sideOf(rust, 0)}, project{"src/lib.rs": sideOf(rust, 1)}); got != "" {
		t.Errorf("beside the code in the same file: got %q", got)
	}
}
