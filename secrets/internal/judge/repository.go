package judge

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // git's name for a file's content
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/safegit"
	"github.com/dshplugins/dsh-plugins/shared/argv"
)

const (
	gitTimeout  = 5 * time.Second
	maxGitCalls = 64
)

// A repository answers questions about commits and the index. The commands used read
// no file of the work tree, so no filter or other program that the repository names runs.
type repository struct {
	q       *inquiry
	root    string
	answers map[string]gitResult
}

type gitResult struct {
	fields []string
	ok     bool
}

func (q *inquiry) repository(root string) *repository {
	if q.repositories[root] == nil {
		q.repositories[root] = &repository{q, root, map[string]gitResult{}}
	}
	return q.repositories[root]
}

// git returns the NUL-separated fields of git's output, and false if it failed, as for an unknown revision.
func (r *repository) git(args ...string) ([]string, bool) {
	key := strings.Join(args, "\x00")
	a, asked := r.answers[key]
	if asked {
		return a.fields, a.ok
	}
	if r.q.gitCalls++; r.q.gitCalls > maxGitCalls {
		r.q.tooLarge("It has too many git commands to check; split it into smaller commands.")
		return nil, false
	}
	// The person's settings must not change the output that is parsed here.
	settings := []string{"--literal-pathspecs", "-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "log.showRoot=true"}
	command := safegit.Command(r.root, gitTimeout, append(settings, args...)...)
	command.MaxOutput = 16 << 20
	result, err := argv.Run(context.Background(), command)
	if errors.Is(err, context.DeadlineExceeded) || result.Truncated {
		r.q.gitCalls = maxGitCalls
		r.q.tooLarge("Git took too long to say whether it would replace a file that holds secrets.")
	}
	if a.ok = err == nil && result.ExitCode == 0; a.ok {
		a.fields = strings.Split(string(result.Stdout), "\x00")
	}
	r.answers[key] = a
	return a.fields, a.ok
}

// tree returns the ids of those paths that a revision has. Like checkout, it falls back on a remote branch of that name.
func (r *repository) tree(rev string, paths []string) map[string]string {
	list := func(rev string) ([]string, bool) {
		return r.git(slices.Concat([]string{"ls-tree", "-z", "--end-of-options", rev}, paths)...)
	}
	entries, ok := list(rev)
	if !ok {
		if refs, _ := r.git("for-each-ref", "--count=1", "--format=%(objectname)%00", "refs/remotes/*/"+rev); len(refs) > 1 {
			entries, _ = list(refs[0])
		}
	}
	ids := map[string]string{}
	for _, entry := range entries {
		if about, path, ok := strings.Cut(entry, "\t"); ok {
			ids[path] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	return ids
}

// The places of the two ids in a line of git log --raw.
const (
	idBefore = 2
	idAfter  = 3
)

// changes adds to versions the ids that the paths had before or after each commit that changed them.
func (r *repository) changes(versions map[string][]string, commits, paths []string, side int) {
	if len(commits) == 0 || slices.ContainsFunc(commits, func(rev string) bool { return strings.HasPrefix(rev, "-") && rev != "--do-walk" && rev != "--all" }) {
		return
	}
	fields, _ := r.git(slices.Concat([]string{"log", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv",
		"--full-history", "-m", "--no-walk"}, commits, []string{"--"}, paths)...)
	for i := 0; i+1 < len(fields); i++ {
		if about := strings.Fields(fields[i]); len(about) == 5 && about[0][0] == ':' {
			if i++; strings.Trim(about[side], "0") != "" {
				versions[fields[i]] = append(versions[fields[i]], about[side])
			}
		}
	}
}

// An indexEntry is what the index knows of a file.
type indexEntry struct {
	id    string
	fresh bool // the file has not been touched since it was staged
}

// indexed returns t's entry, whose id is empty if git does not track it. It asks git about all the targets
// of a repository at once, so that later calls reuse the answer.
func (q *inquiry) indexed(t *target) (e indexEntry) {
	root := q.rootOf(filepath.Dir(t.Path))
	rel, ok := q.relativeTo(root, t.Path)
	if !ok || q.stat(filepath.Join(root, ".git", "index")) == nil && (q.stat(filepath.Join(root, ".git")) == nil || q.isDir(filepath.Join(root, ".git"))) {
		return e
	}
	fields, _ := q.repository(root).git(append([]string{"ls-files", "-z", "--stage", "--debug", "--"}, q.pathsBelow(root)...)...)
	for i, field := range fields {
		if about, ok := strings.CutSuffix(field, "\t"+rel); ok && i+1 < len(fields) && q.exists(t) {
			words, info := strings.Fields(about), q.stat(t.Path)
			stamp := fmt.Sprintf("mtime: %d:%d\n", info.ModTime().Unix(), info.ModTime().Nanosecond())
			own, _, _ := strings.Cut(fields[i+1], "flags:")
			return indexEntry{words[len(words)-2], strings.Contains(own, stamp) && strings.Contains(own, fmt.Sprintf("size: %d\t", info.Size())) &&
				q.stat(filepath.Join(root, ".git", "index")) != nil && q.stat(filepath.Join(root, ".git", "index")).ModTime().After(info.ModTime())}
		}
	}
	return e
}

func (q *inquiry) pathsBelow(root string) (paths []string) {
	for _, t := range q.guarded() {
		if rel, ok := q.relativeTo(root, t.Path); ok && !t.Mixed {
			paths = append(paths, rel)
		}
	}
	return paths
}

// tracked reports whether git tracks t. After `git rm --cached`, t counts as tracked only if HEAD has its
// content, so that nothing can be lost.
func (q *inquiry) tracked(t *target) bool {
	return q.indexed(t).id != "" && (!q.untracking || q.committed(t))
}

// committed reports whether t is unchanged since HEAD. It first trusts the time stamp in the index, because
// the content of a file that a git filter encrypts never matches the stored object.
func (q *inquiry) committed(t *target) bool {
	e := q.indexed(t)
	if e.id == "" || !e.fresh && !q.hasContent(t, e.id) {
		return false
	}
	root := q.rootOf(filepath.Dir(t.Path))
	rel, _ := q.relativeTo(root, t.Path)
	return q.repository(root).tree("HEAD", q.pathsBelow(root))[rel] == e.id
}

// hasContent reports whether t holds what git's object id does, with either line ending.
func (q *inquiry) hasContent(t *target, id string) bool {
	if info := q.stat(t.Path); t.Unread || info == nil || !info.Mode().IsRegular() || info.Size() > maxContents {
		return false
	}
	data, err := os.ReadFile(t.Path)
	for _, text := range [][]byte{data, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))} {
		blob := append(fmt.Appendf(nil, "blob %d\x00", len(text)), text...)
		if err == nil && (id == fmt.Sprintf("%x", sha1.Sum(blob)) || id == fmt.Sprintf("%x", sha256.Sum256(blob))) { //nolint:gosec // see the import
			return true
		}
	}
	return false
}
