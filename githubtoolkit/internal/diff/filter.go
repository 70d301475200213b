package diff

import (
	"regexp"
	"slices"
	"strings"
)

// Filter returns the files that patterns pick, by their new or former path. A pattern
// is a file or folder, in which * stands for any text, slashes included; one that
// starts with ! excludes. Nothing else is special, since real paths hold brackets.
func Filter(files []File, patterns []string) []File {
	var include, exclude []*regexp.Regexp
	for _, pattern := range patterns {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated {
			exclude = append(exclude, compile(rest))
		} else {
			include = append(include, compile(pattern))
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		picks := func(re *regexp.Regexp) bool { return re.MatchString(f.Path) || f.From != "" && re.MatchString(f.From) }
		return include != nil && !slices.ContainsFunc(include, picks) || slices.ContainsFunc(exclude, picks)
	})
}

func compile(pattern string) *regexp.Regexp {
	pattern = strings.Trim(strings.TrimPrefix(strings.ToValidUTF8(pattern, "\uFFFD"), "./"), "/")
	if pattern == "" || pattern == "." {
		pattern = "*"
	}
	body := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*`, `.*`).Replace(regexp.QuoteMeta(pattern))
	return regexp.MustCompile(`(?s)^` + body + `(/|$)`)
}
