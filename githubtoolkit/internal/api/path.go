package api

import (
	"fmt"
	"net/url"
	"strings"
)

// A Path is an escaped path under the API's root, with no leading slash. Build
// one with [At], so that no value can add a segment, a query or a fragment.
type Path string

// Slashed is a segment whose slashes GitHub wants kept, such as a ref in git/refs/heads/a/b.
type Slashed string

// At joins segments, which are strings, numbers or [Slashed], and escapes each.
func At(segments ...any) Path { return Path("").At(segments...) }

// At adds segments to p.
func (p Path) At(segments ...any) Path {
	var parts []string
	if p != "" {
		parts = append(parts, string(p))
	}
	for _, segment := range segments {
		part := url.PathEscape(fmt.Sprint(segment))
		if _, ok := segment.(Slashed); ok {
			part = strings.ReplaceAll(part, "%2F", "/")
		}
		parts = append(parts, part)
	}
	return Path(strings.Join(parts, "/"))
}

// Check refuses a path that a server could read as another: one with an empty
// segment, or with "." or "..", escaped or not.
func (p Path) Check() error {
	plain, err := url.PathUnescape(string(p))
	if err != nil || strings.ContainsAny(string(p), "?#") {
		return fmt.Errorf("the path %.200q is not escaped properly; write a literal %%, ? or # as %%25, %%3F or %%23", p)
	}
	for segment := range strings.SplitSeq(strings.ReplaceAll(plain, `\`, "/"), "/") {
		if segment == "" || segment == "." || segment == ".." {
			return fmt.Errorf("the path %.200q has a part that is empty, \".\" or \"..\"; check the names given", p)
		}
	}
	return nil
}
