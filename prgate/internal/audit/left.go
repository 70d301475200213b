package audit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A LeftFile is a file with a problem, on a branch that the turn committed to and then left.
type LeftFile struct {
	File
	Branch string
}

// LeftOnBranches returns the problems that [Snapshot.Compare] cannot see, because they are no longer in the
// work tree. It judges the turn's plain commits on each branch. It leaves out the files that were dirty before
// the turn, those that HEAD has too, those that a merge or a rebase changed afterwards, and what the ledger shows was judged already.
func (s *Snapshot) LeftOnBranches(ctx context.Context, judge *policy.Judge, book ledger.Ledger) ([]LeftFile, error) {
	repo := git.Repo{Root: s.Root}
	if s.Broken || repo.LogSize() == s.Reflog {
		return nil, nil
	}
	runs := leftRuns(repo.Moves(s.Reflog))
	if len(runs) == 0 {
		return nil, nil
	}
	tips, err := repo.UnmergedBranches(ctx)
	if err != nil {
		return nil, err
	}
	record, err := ReadRecord(book, s.Ledger)
	if err != nil {
		record = Record{} // as in Compare
	}
	var left []LeftFile
	for _, branch := range slices.Sorted(maps.Keys(tips)) {
		for _, r := range runs[tips[branch]] {
			files, err := s.judgeLeft(ctx, judge.Restore(s.Root, s.Policy), r, tips[branch], record)
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				left = append(left, LeftFile{file, branch})
			}
		}
	}
	return left, nil
}

// A run is plain commits in a row: those after start, up to end.
type run struct{ start, end string }

// leftRuns maps each commit that a checkout followed to the runs that led to it. A merge or a rebase ends a
// run, since what it brings is not the turn's work.
func leftRuns(moves []git.Move) map[string][]run {
	all, left := map[string][]run{}, map[string][]run{}
	for _, move := range moves {
		runs := all[move.Old]
		last := len(runs) - 1
		switch verb, _, _ := strings.Cut(move.Why, ":"); {
		case verb == "commit" || verb == "commit (amend)":
			if last >= 0 && runs[last].end == move.Old {
				all[move.New] = append(slices.Clone(runs[:last]), run{runs[last].start, move.New})
			} else {
				all[move.New] = append(slices.Clone(runs), run{move.Old, move.New})
			}
		case last < 0 || verb == "reset":
		case verb == "checkout":
			left[move.Old] = runs
		default:
			all[move.New] = runs
		}
	}
	return left
}

func (s *Snapshot) judgeLeft(ctx context.Context, project *policy.Project, r run, tip string, record Record) ([]File, error) {
	repo := git.Repo{Root: s.Root}
	deltas, err := repo.Diff(ctx, r.start, r.end, true)
	if err != nil {
		return nil, err
	}
	notInHead, err := repo.Diff(ctx, "HEAD", tip, false)
	if err != nil {
		return nil, err
	}
	since, err := repo.Diff(ctx, r.end, tip, false)
	if err != nil {
		return nil, err
	}
	b, err := judgeDeltas(ctx, project, r.end, deltas, record)
	for i := range b.Files {
		if f := &b.Files[i]; f.Accounted {
			if f.Ruling = f.Waived(); record.Has(f.Path) {
				sums := record[f.Path].sums
				f.Findings = record.Untold(f.Path, sums[len(sums)-1], f.Findings)
			}
		}
	}
	return slices.DeleteFunc(b.Files, func(f File) bool {
		_, wasDirty := s.Files[f.Path]
		_, differs := notInHead[f.Path]
		_, changedSince := since[f.Path]
		return wasDirty || !differs || changedSince || f.Decision == plugin.Allow && len(f.Findings) == 0
	}), err
}
