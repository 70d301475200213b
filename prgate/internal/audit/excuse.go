package audit

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/residue"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
)

// excuse clears what existing commits explain: whole changes, and residue that
// another version of the file had, or a file that is now gone.
func (h *history) excuse(ctx context.Context, changes, gone []*change) error {
	if len(changes) == 0 {
		return nil
	}
	// Most residue in a changed file is its own from before, which needs no search.
	if err := h.dropOld(ctx, changes, func(c *change) []git.Blob { return h.earlier(c, gone) }); err != nil {
		return err
	}
	if changes = slices.DeleteFunc(slices.Clone(changes), (*change).clean); len(changes) == 0 {
		return nil
	}
	merging, others, err := h.offers(ctx)
	if err != nil {
		return err
	}
	shelved := h.shelved(ctx)
	for _, c := range changes {
		if err := ctx.Err(); err != nil {
			return err
		}
		base := Version{Blob: h.base(c)}
		theirs := slices.Clone(merging[c.name])
		if delta, moved := h.moved[c.name]; moved && base.Blob != delta.Old {
			theirs = append(theirs, base.Blob) // a pull under earlier work, which was stashed or squashed
		}
		// Earlier work may leave the tree for a stash or a commit, or with the merge that brought it.
		_, own := h.own[c.name]
		putAway := h.kept[c.name] || holds(shelved[c.name], c.before) || len(h.Merging) > 0 && len(merging[c.name]) > 0
		if holds(slices.Concat(theirs, others[c.name]), c.after) || putAway && !own && !c.dirty && !c.ignored {
			c.ruling, c.findings = c.ruling.Waived(), nil
		} else if len(theirs) > 0 && c.after.Exists() {
			if err := h.excuseMerge(ctx, c, theirs); err != nil {
				return err
			}
		}
	}
	return h.dropOld(ctx, changes, func(c *change) []git.Blob { return merging[c.name] })
}

// holds compares content alone, since not every file system keeps modes.
func holds(versions []git.Blob, v Version) bool {
	return slices.ContainsFunc(versions, func(b git.Blob) bool {
		return v.ID == b.ID && v.Exists() == (b.Mode != "") || v.Plain != "" && v.Plain == b.ID
	})
}

// excuseMerge clears a file that has only lines of the versions merged, and all that they share.
func (h *history) excuseMerge(ctx context.Context, c *change, theirs []git.Blob) error {
	data, ok := h.content(c)
	if !ok {
		return nil
	}
	counts, sides := map[uint64]int{}, 0
	count := func(lines []uint64) {
		sides++
		for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
			counts[line]++
		}
	}
	if c.before.Time != 0 {
		count(c.before.Lines)
	} else {
		theirs = append(theirs, c.before.Blob)
	}
	err := h.repo.Blobs(ctx, ids(append(theirs, h.base(c))), MaxFile, func(_ string, side []byte) { count(residue.Lines(side)) })
	var kept []byte
	for line := range bytes.Lines(data) {
		if marker := string(line[:min(7, len(line))]); !slices.Contains([]string{"<<<<<<<", "=======", ">>>>>>>", "|||||||"}, marker) {
			kept = append(kept, line...)
		}
	}
	now := map[uint64]bool{}
	for _, line := range residue.Lines(kept) {
		if now[line] = true; counts[line] == 0 {
			return err
		}
	}
	for line, n := range counts {
		if n == sides && !now[line] {
			return err
		}
	}
	c.ruling, c.findings = c.ruling.Waived(), nil
	return err
}

func ids(blobs []git.Blob) []string {
	var found []string
	for _, b := range blobs {
		if b.ID != "" && !slices.Contains(found, b.ID) {
			found = append(found, b.ID)
		}
	}
	return found
}

// dropOld removes the findings that one of a file's other versions had.
func (h *history) dropOld(ctx context.Context, changes []*change, versions func(*change) []git.Blob) error {
	users := map[string][]*change{}
	var wanted []string
	for _, c := range changes {
		if len(c.findings) == 0 {
			continue
		}
		for _, id := range ids(versions(c)) {
			if users[id] = append(users[id], c); len(users[id]) == 1 {
				wanted = append(wanted, id)
			}
		}
	}
	return h.repo.Blobs(ctx, wanted, MaxFile, func(id string, data []byte) {
		for _, c := range users[id] {
			h.drop(c, residue.Note(c.name, source.Text(data)))
		}
	})
}

func (h *history) drop(c *change, baseline residue.Baseline) {
	if len(baseline.Findings) == 0 || len(c.findings) == 0 {
		return
	}
	// A file that has changed again since its scan keeps its findings.
	if data, ok := h.content(c); ok && source.SumOf(data) == c.sum {
		c.findings = baseline.Drop(c.findings, source.Text(data))
	}
}

// earlier returns what git has of a file from before the turn, under any name. What
// only the snapshot has of another name is applied at once.
func (h *history) earlier(c *change, gone []*change) (older []git.Blob) {
	if _, moved := h.moved[c.name]; moved || c.before.Time == 0 {
		older = append(older, h.base(c))
	}
	for _, from := range renamedFrom(c, gone) {
		if h.drop(c, from.before.Residue); from.before.InGit() {
			older = append(older, from.before.Blob)
		}
	}
	return older
}

// renamedFrom returns the deleted files that a new one may have been, by the best evidence there is.
func renamedFrom(c *change, gone []*change) []*change {
	if c.before.Exists() {
		return nil
	}
	for _, alike := range []func(*change) bool{
		func(g *change) bool { return g.before.ID == c.after.ID },
		func(g *change) bool { return path.Base(g.name) == path.Base(c.name) },
		func(*change) bool { return true },
	} {
		if found := slices.DeleteFunc(slices.Clone(gone), func(g *change) bool { return !alike(g) }); len(found) > 0 {
			return found[:min(len(found), maxRenames)]
		}
	}
	return nil
}
