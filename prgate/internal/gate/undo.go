package gate

import (
	"errors"
	"fmt"
	"os"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/turns"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// undo allows a write that only restores a file which the audit reported and nobody has changed since. The
// audit cannot know who made the change, so the file may be the person's only copy of their work. It is
// therefore copied first, and if that is not possible the person is asked.
func (g *gate) undo(caller plugin.Caller, r policy.Ruling, restores func(was audit.Version) bool) policy.Ruling {
	state := g.lock(caller)
	defer state.Unlock()
	undo, reported := state.Undo[r.Real]
	if !reported || undo.Stamp != stamp(r.Real) || !restores(undo.Was) {
		return r
	}
	if _, err := os.Stat(undo.Kept); err == nil {
		return r.Waived()
	}
	var err error
	if undo.Kept, err = rescue(r.Real, undo.Ignored); err != nil {
		r.Decision, r.Why = plugin.Ask, fmt.Sprintf("this undoes a change that may be yours, and no copy can be kept, as %v", err)
		return r
	}
	state.Undo[r.Real] = undo
	return r.Waived()
}

// rescue copies a file and returns the copy's path, or "" if there is no content to lose.
func rescue(file string, ignored bool) (string, error) {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return "", nil
	}
	if info.Size() > audit.MaxFile {
		return "", fmt.Errorf("it is over %d MiB", audit.MaxFile>>20)
	}
	if ignored {
		return "", errors.New("git ignores it, so it may hold secrets")
	}
	return turns.Rescue(file)
}

// noteCopies records in each write that was an undo where the replaced content was copied to.
func (g *gate) noteCopies(caller plugin.Caller, done []write) {
	state := g.lock(caller)
	defer state.Unlock()
	waiting := len(state.Undo)
	for i, w := range done {
		if undo := state.Undo[w.Real]; undo.Kept != "" {
			done[i].kept = undo.Kept
			delete(state.Undo, w.Real)
		}
	}
	if len(state.Undo) < waiting {
		state.Save()
	}
}
