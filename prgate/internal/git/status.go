package git

import (
	"context"
	"fmt"
	"strings"
)

// The modes of git's that are not a plain file's.
const (
	Link      = "120000"
	Submodule = "160000"
)

// A Blob is one version of a file. The zero value stands for no file.
type Blob struct{ Mode, ID string }

func blob(mode, id string) Blob {
	if mode == "000000" {
		return Blob{}
	}
	return Blob{mode, id}
}

// A Dirty file differs from HEAD, or is untracked.
type Dirty struct {
	Head    Blob
	Mode    string // in the work tree, as git sees it; empty if untracked
	Tracked bool
}

// Status is the state of a work tree.
type Status struct {
	Head    string // empty before the first commit
	SHA256  bool   // the repository's hash is not SHA-1
	Dirty   map[string]Dirty
	Ignored []string // a folder ends in a slash, and stands for its contents
}

// Status reads the whole work tree, or what lies at or below the given names.
func (r Repo) Status(ctx context.Context, names ...string) (Status, error) {
	s := Status{Dirty: map[string]Dirty{}}
	out, err := r.run(ctx, command{args: []string{"config", "-z", "--get-regexp", `^(filter\.|extensions\.objectformat$)`}, mayFail: true})
	if err != nil {
		return s, err
	}
	// Status would run clean filters. They are blanked through the environment, since -c cannot spell every name.
	env, blanked := []string{"GIT_LITERAL_PATHSPECS=1"}, 0
	for _, setting := range records(out) {
		key, value, _ := strings.Cut(setting, "\n")
		if !strings.HasPrefix(key, "filter.") {
			s.SHA256 = value == "sha256"
			continue
		}
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", blanked, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", blanked))
		blanked++
	}
	if blanked > 0 {
		env = append(env, fmt.Sprint("GIT_CONFIG_COUNT=", blanked))
	}
	args := strings.Fields("status --porcelain=v2 -z --branch --no-ahead-behind -uall --ignored=matching --no-renames --ignore-submodules=all --")
	if out, err = r.run(ctx, command{args: append(args, names...), env: env}); err != nil {
		return s, err
	}
	for _, record := range records(out) {
		s.add(record)
	}
	return s, nil
}

func (s *Status) add(record string) {
	kind, rest, _ := strings.Cut(record, " ")
	switch kind {
	case "#":
		if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
			s.Head = id
		}
	case "!":
		s.Ignored = append(s.Ignored, rest)
	case "?":
		name := strings.TrimSuffix(rest, "/") // a repository inside this one
		s.Dirty[name] = Dirty{Head: s.Dirty[name].Head}
	case "1":
		if f := strings.SplitN(rest, " ", 8); len(f) == 8 {
			s.Dirty[f[7]] = Dirty{blob(f[2], f[5]), blob(f[4], "").Mode, true}
		}
	case "u": // HEAD's is the second stage
		if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
			s.Dirty[f[9]] = Dirty{blob(f[3], f[7]), blob(f[5], "").Mode, true}
		}
	}
}
