// Package locate finds out which repository a name, an address or a checkout means.
package locate

import (
	"errors"
	"net/url"
	"strings"
)

// An Address is a repository as someone wrote it.
type Address struct {
	Host        string // empty for a bare owner/name
	SSH         bool   // Host may be an alias, and has no port
	Owner, Name string
	Rest        []string // what follows in a web address, such as "pull" and "12"
}

// ErrMalformed is the error of [Parse]. It quotes nothing, since an address may hold a password.
var ErrMalformed = errors.New("must be owner/name, or the URL of a repository, pull request or issue")

// Parse reads owner/name, host/owner/name, a web address or a git remote's address.
func Parse(text string) (Address, error) {
	text = strings.TrimSpace(text)
	before, after, hasColon := strings.Cut(text, ":")
	first, _, _ := strings.Cut(text, "/")
	switch {
	case strings.Contains(text, "://"):
	case hasColon && !strings.Contains(before, "/") && (strings.Contains(before, "@") || strings.Count(strings.Trim(after, "/"), "/") == 1):
		text = "ssh://" + before + "/" + strings.TrimPrefix(after, "/")
	case strings.ContainsAny(first, ".:"): // no owner has either
		text = "https://" + text
	default:
		return Address{}.at(strings.TrimSuffix(text, "/"), false)
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.IndexAny(u.Host, "-.") == 0 {
		return Address{}, ErrMalformed
	}
	path := strings.Trim(u.EscapedPath(), "/")
	switch u.Scheme {
	case "https", "http":
		return Address{Host: strings.ToLower(u.Host)}.at(path, true)
	case "ssh", "git+ssh", "ssh+git", "git":
		return Address{Host: u.Hostname(), SSH: true}.at(path, false)
	}
	return Address{}, ErrMalformed
}

func (a Address) at(path string, web bool) (Address, error) {
	parts := strings.Split(path, "/")
	if len(parts) < 2 || len(parts) > 2 && !web {
		return Address{}, ErrMalformed
	}
	a.Owner, a.Name, a.Rest = parts[0], strings.TrimSuffix(parts[1], ".git"), parts[2:]
	if !IsOwner(a.Owner) || !IsName(a.Name) || strings.Contains("/"+path+"/", "/../") {
		return Address{}, ErrMalformed
	}
	return a, nil
}

// IsOwner reports whether text can be the login of a user or organization.
func IsOwner(text string) bool {
	return IsName(text) && !strings.Contains(text, ".") && text[0] != '-'
}

// IsName reports whether text can be the name of a repository.
func IsName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return text != "" && text != "." && text != ".." && len(text) <= 100 && strings.Trim(text, allowed) == ""
}
