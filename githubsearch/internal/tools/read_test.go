package tools

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestKindsOfFile(t *testing.T) {
	for content, want := range map[string][]string{
		"":                                    {"the file is empty"},
		"a\r\n\tb <&>\r\n":                    {"2 lines\n", "<quoted>\na\r\n\tb <&>\r\n</quoted>"},
		"BM is a sentence":                    {"1 line, no final newline", "<quoted>\nBM is a sentence\n"},
		"\ufeffé\n":                           {"<quoted>\né\n"},
		"\xff\xfe\xe9\x00\n\x00":              {"<quoted>\né\n"},
		"\xfe\xff\x00\xe9\x00\n":              {"<quoted>\né\n"},
		"caf\xe9\n":                           {"caf\ufffd\n", "not UTF-8"},
		"a\u202eb\n":                          {"\na\u202eb\n", "1 hidden character"},
		"\x89PNG\r\n\x1a\n\x00\x00":           {"10 bytes: a binary file (image/png)"},
		"\x7fELF\x00":                         {"binary file (application/octet-stream)"},
		"\x1b[1m" + strings.Repeat("界", 3000): {"1 line"},
		"version https://git-lfs.github.com/spec/v1\n": {"Git LFS pointer"},
	} {
		expect(t, start(t, "", inlined(content)).Call("github_get", theFile), want...)
	}
}

func TestACutFileSaysHowToGoOn(t *testing.T) {
	h := start(t, "fileMaxChars: 9", inlined("one\ntwo\nthree\n0123456789\nend\n"))
	reply := h.Call("github_get", theFile)
	expect(t, reply, "lines 1-2 of 5", "\none\ntwo\n</quoted>", "startLine 3")
	var data contentsData
	if err := json.Unmarshal(reply.Data, &data); err != nil || !data.Truncated || data.Content != "one\ntwo\n" {
		t.Errorf("the data is %s (%v)", reply.Data, err)
	}
	expect(t, h.Call("github_get", `{"repo": "o/r", "path": "f", "startLine": 4}`), "\n012345678\n", "inside line 4", "startLine 5")
}

func TestACutDirectorySaysHowToGoOn(t *testing.T) {
	entries := []object{{"name": "a", "type": "dir"}, {"name": "b\nc", "type": "dir"}, {"name": "d", "type": "dir"}}
	reply := start(t, "fileMaxChars: 9", answer(200, entries)).Call("github_get", theFile)
	expect(t, reply, "lines 1-2 of 3", "\na/\nb\\nc/\n", "startLine 3")
	var data contentsData
	if err := json.Unmarshal(reply.Data, &data); err != nil || !data.Truncated || len(data.Entries) != 2 {
		t.Errorf("the data is %s (%v)", reply.Data, err)
	}
}

func TestALargeFileThatIsRefusedInTheUsualMediaType(t *testing.T) {
	h := start(t, "", func(w http.ResponseWriter, r *http.Request) {
		if accept := r.Header.Get("Accept"); strings.Contains(accept, "object") || strings.Contains(accept, "raw") {
			streamed(2<<20, answer(200, "text\n"))(w, r)
		} else {
			answer(403, `{"errors": [{"code": "too_large"}]}`)(w, r)
		}
	})
	expect(t, h.Call("github_get", theFile), "\ntext\n")
}

func TestAnIssueSurvivesItsCommentsFailing(t *testing.T) {
	h := start(t, "", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/comments") {
			answer(429, "")(w, r)
		} else {
			answer(200, object{"number": 1, "body": "The body", "comments": 2})(w, r)
		}
	})
	expect(t, h.Call("github_get", theIssue), "The body", "@ghost", "startComment 1", "rate limited")
}

func TestASummaryInPlaceOfAFileSaysSo(t *testing.T) {
	h := start(t, "", answer(200, object{"full_name": "o/r"}))
	expect(t, h.Call("github_get", `{"kind": "repo", "repo": "o/r", "path": "f"}`), "give kind file")
}

func TestANearlySpentAllowanceIsMentioned(t *testing.T) {
	for left, mentioned := range map[string]bool{"59": false, "13": false, "12": true, "0": true} {
		h := start(t, "", answer(200, object{"full_name": "o/r"}, "X-RateLimit-Limit", "60", "X-RateLimit-Remaining", left))
		for range 2 { // go-github, left to itself, refuses the call after "0"
			if reply := h.Call("github_get", theRepo); reply.IsError || strings.Contains(reply.Text, left+" of 60 requests left") != mentioned {
				t.Errorf("with %s left: %s", left, reply.Text)
			}
		}
	}
}

func TestWhatIsSearchedFor(t *testing.T) {
	for query, want := range map[string]string{
		`a & b #1 c++`:              `a & b #1 c++|`,
		`x is:issue is:private`:     `x is:issue is:private|`,
		`"a is:issue is:pr" x`:      `"a is:issue is:pr" x|`,
		`is:issue x TYPE:PR`:        `x is:issue|x is:pull-request|`,
		`x is:issue OR is:pr`:       `x is:issue|x is:pull-request|`,
		`a OR b is:issue is:pr`:     `a OR b is:issue|a OR b is:pull-request|`,
		`x (is:issue OR is:pr) y:z`: `x (is:issue OR is:pr) y:z|`,
	} {
		asked := make(chan string, 2)
		h := start(t, "", func(w http.ResponseWriter, r *http.Request) {
			asked <- r.URL.Query().Get("q") + "|"
			answer(200, `{"total_count": 0}`)(w, r)
		})
		expect(t, h.Call("github_search", object{"kind": "issues", "query": query}), "No ", "Try fewer words")
		var got string
		for len(asked) > 0 {
			got += <-asked
		}
		if got != want {
			t.Errorf("%s: searched for %s", query, got)
		}
	}
}

func TestASearchSaysWhatItLeftOut(t *testing.T) {
	hit := []object{{"full_name": "o/r", "description": strings.Repeat("x", 300)}}
	h := start(t, "searchMaxPerPage: 1", answer(200, object{"total_count": 5000, "incomplete_results": true, "items": hit}))
	expect(t, h.Call("github_search", `{"query": "x", "perPage": 50}`), "1-1 of 5000", "x…", "More: page 2", "incomplete", "lowered to its limit, 1")
	expect(t, h.Call("github_search", `{"query": "x", "page": 1000}`), "only the first 1000")
}

// BenchmarkLastTwentyLines shows in B/op that memory does not follow the file's size.
func BenchmarkLastTwentyLines(b *testing.B) {
	megabyte := strings.Repeat(strings.Repeat("x", 99)+"\n", 10000)
	for _, size := range []int{2, 10, 50} {
		b.Run(fmt.Sprint(size, "MB"), func(b *testing.B) {
			h := start(b, "", streamed(size*len(megabyte), func(w http.ResponseWriter, _ *http.Request) {
				for range size {
					_, _ = io.WriteString(w, megabyte)
				}
			}))
			last := size * 10000
			b.ReportAllocs()
			b.SetBytes(int64(size * len(megabyte)))
			for b.Loop() {
				reply := h.Call("github_get", object{"repo": "o/r", "path": "f", "startLine": last - 19, "endLine": last})
				expect(b, reply, fmt.Sprintf("lines %d-%d of %[2]d", last-19, last))
			}
		})
	}
}
