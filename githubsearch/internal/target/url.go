package target

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	shorthand = pattern(`^([\w-]+)/([\w.-]+)(?:#(\d{1,9}))?$`) // an owner has no dot, unlike a host
	scpStyle  = pattern(`^[\w.-]+@([\w.-]+):/?`)
	lineRange = pattern(`^L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?$`)
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Parse reads a link to a repository, issue, pull request, file or directory. The
// link is never fetched, and must be on the GitHub whose API is at base. GitHub's
// shorthands, owner/repo and owner/repo#12, are read too.
func Parse(link string, base *url.URL) (Target, error) {
	link = strings.Trim(link, " \t\r\n<>")
	if short := shorthand().FindStringSubmatch(link); short != nil {
		t := Target{Kind: Repo, Owner: short[1], Repo: short[2]}
		if short[3] != "" {
			return t.below([]string{"issues", short[3]}, "")
		}
		return t, nil
	}
	link = scpStyle().ReplaceAllString(link, "ssh://$1/")
	if !strings.Contains(link, "://") {
		link = "https://" + link
	}
	u, err := url.Parse(link)
	if err != nil {
		return Target{}, errors.New("url is not a valid link; give owner, repo and path instead")
	}
	host := strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
	if hosts := hostsOf(base); !slices.Contains(hosts, host) {
		if !strings.Contains(host, ".") {
			return Target{}, fmt.Errorf("url is not a link to %s; give owner, repo and path instead", hosts[0])
		}
		return Target{}, fmt.Errorf("the url is on %.100q, but this plugin reads %s; the person sets that with baseUrl", host, hosts[0])
	}
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if len(parts) > 2 && parts[0] == "api" && parts[1] == "v3" {
		parts = parts[2:]
	}
	if len(parts) > 0 && parts[0] == "repos" { // no owner has this name
		parts = parts[1:]
	}
	if len(parts) < 2 {
		return Target{}, errors.New("the url names no repository; to list an owner's, search for user:NAME")
	}
	t, rest := Target{Owner: parts[0], Repo: parts[1]}, parts[2:]
	if host == "raw.githubusercontent.com" {
		rest = append([]string{"raw"}, rest...)
	}
	if lines := lineRange().FindStringSubmatch(u.Fragment); lines != nil {
		first, _ := strconv.Atoi(lines[1])
		last, err := strconv.Atoi(lines[2])
		if err != nil {
			last = first
		}
		t.StartLine, t.EndLine = min(first, last), max(first, last)
	}
	return t.below(rest, u.Query().Get("ref"))
}

// below reads the part of a link that follows the repository.
func (t Target) below(parts []string, ref string) (Target, error) {
	if len(parts) == 0 {
		t.Kind = Repo
		return t, nil
	}
	switch section, rest := parts[0], parts[1:]; section {
	case "issues", "pull", "pulls":
		if len(rest) > 0 {
			digits, _, _ := strings.Cut(rest[0], ".") // 12.diff
			if t.Number, _ = strconv.Atoi(digits); t.Number > 0 {
				t.Kind = Issue
				return t, nil
			}
		}
		return t, fmt.Errorf("the url names no single issue; use github_search with kind issues and repo:%.200s", t.Name())
	case "contents":
		t.Kind, t.Path, t.Ref = File, strings.Join(rest, "/"), ref
		return t, nil
	case "blob", "tree", "raw", "blame", "edit":
		if len(rest) > 2 && rest[0] == "refs" && (rest[1] == "heads" || rest[1] == "tags") {
			rest = rest[2:]
		}
		if len(rest) > 0 {
			t.Kind, t.Ref, t.Path, t.Unsplit = File, rest[0], strings.Join(rest[1:], "/"), true
			return t, nil
		}
	}
	return t, fmt.Errorf("a link to %.50q cannot be read; only a repository, issue, pull request, file or directory can", parts[0])
}

// hostsOf returns the hosts whose links mean the GitHub at base, the main one first.
// A base that is not shaped like an Enterprise one is taken for a mirror of github.com.
func hostsOf(base *url.URL) []string {
	host := strings.ToLower(base.Hostname())
	own := []string{strings.TrimPrefix(host, "api."), host}
	if strings.HasSuffix(strings.TrimRight(base.Path, "/"), "/api/v3") || strings.HasSuffix(host, ".ghe.com") {
		return own
	}
	return append([]string{"github.com", "api.github.com", "raw.githubusercontent.com"}, own...)
}
