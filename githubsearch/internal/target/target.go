// Package target says what github_get is to read, from its arguments or a pasted URL.
package target

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// The kinds of target.
const (
	Repo  = "repo"
	Issue = "issue" // or pull request
	File  = "file"  // or directory
)

// A Target is one thing in a repository.
type Target struct {
	Kind, Owner, Repo  string
	Number             int
	Path, Ref          string
	StartLine, EndLine int

	// Unsplit is set when Path and Ref came from a URL, which does not show where
	// a ref with slashes ends. See [Target.Readings].
	Unsplit bool
}

// Name is "owner/repo".
func (t Target) Name() string { return t.Owner + "/" + t.Repo }

// isName reports whether text can be an owner or a repository, and so needs no escaping.
func isName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	return strings.Trim(text, allowed) == "" && strings.Trim(text, ".") != ""
}

// Complete works out the kind if it is missing, and checks that the target names
// one thing and cannot climb out of its endpoint.
func (t Target) Complete() (Target, error) {
	if owner, repo, ok := strings.Cut(t.Repo, "/"); ok && (t.Owner == "" || strings.EqualFold(t.Owner, owner)) {
		t.Owner, t.Repo = owner, repo
	}
	if t.Repo = strings.TrimSuffix(t.Repo, ".git"); t.Owner == "" || t.Repo == "" {
		return t, fmt.Errorf("give owner and repo, or a url")
	}
	for _, part := range []string{t.Owner, t.Repo} {
		if !isName(part) {
			return t, fmt.Errorf("%.100q is not the name of an owner or repository; a link goes in url", part)
		}
	}
	segments := slices.DeleteFunc(strings.Split(t.Path, "/"), func(s string) bool { return s == "" || s == "." })
	if slices.Contains(segments, "..") {
		return t, fmt.Errorf(`the path %.200q has ".." in it; give it from the repository's root`, t.Path)
	}
	switch {
	case t.Kind != "":
	case t.Number != 0:
		t.Kind = Issue
	case t.Path != "" || t.Ref != "":
		t.Kind = File
	default:
		t.Kind = Repo
	}
	t.Path, t.StartLine = strings.Join(segments, "/"), max(t.StartLine, 1)
	if t.Kind == Issue && t.Number < 1 {
		return t, fmt.Errorf("give the number of the issue or pull request")
	}
	if t.EndLine != 0 && t.EndLine < t.StartLine {
		return t, fmt.Errorf("endLine %d is before startLine %d", t.EndLine, t.StartLine)
	}
	return t, nil
}

// Readings lists the ways to divide an unsplit target into ref and path, likeliest
// first. Each costs a request, so there are at most five.
func (t Target) Readings() []Target {
	readings := []Target{t}
	whole := t.Ref == "main" || t.Ref == "master" || t.Ref == "HEAD" || len(t.Ref) == 40 && strings.Trim(t.Ref, "0123456789abcdef") == ""
	for t.Unsplit && !whole && t.Path != "" && len(readings) < 5 {
		var next string
		next, t.Path, _ = strings.Cut(t.Path, "/")
		t.Ref += "/" + next
		readings = append(readings, t)
	}
	return readings
}

// Contents is the address of a file or directory, relative to the API's base.
func (t Target) Contents() string {
	segments := strings.Split(t.Path, "/")
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	address := "repos/" + t.Name() + "/contents/" + strings.Join(segments, "/")
	if t.Ref != "" {
		address += "?ref=" + url.QueryEscape(t.Ref)
	}
	return address
}
