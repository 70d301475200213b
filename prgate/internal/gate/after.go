package gate

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// after records what really happened, and warns of residue that is now on disk.
func (g *gate) after(_ context.Context, outcome plugin.Outcome) (string, error) {
	var m memo
	if err := json.Unmarshal(outcome.Memo, &m); err != nil {
		return "", err
	}
	var entries []ledger.Entry
	var done []write
	for _, w := range m.Writes {
		if outcome.Status == plugin.Refused {
			if w.AskedBy != "" {
				entries = append(entries, ledger.Entry{Action: ledger.Denied, Path: w.Path, MatchedBy: w.AskedBy})
			}
			continue
		}
		fileSum, err := source.Sum(w.Real)
		// A call can fail after it has written: a patch half-way, or a cancelled turn.
		landed := w.Delete && w.Existed && errors.Is(err, fs.ErrNotExist) || err == nil && fileSum == w.ExpectedSum
		if outcome.Status != plugin.Succeeded && !landed {
			continue
		}
		entry := ledger.Entry{Action: ledger.Written, Path: w.Path, Deleted: w.Delete}
		if !w.Delete {
			entry.ContentSha256, entry.ResidueKinds, entry.FileSha256 = w.ContentSum, w.Kinds, fileSum
		}
		entries, done = append(entries, entry), append(done, w)
	}
	var notices []string
	if found := withResidue(done); len(found) > 0 {
		notices = append(notices, residueWarning(found))
	}
	if err := record(ledger.Open(m.Root, g.config.LedgerPath), outcome.Caller, outcome.Tool, entries); err != nil {
		notices = append(notices, "prgate could not record the last "+outcome.Tool+" call: "+err.Error()+". Tell the person.")
	}
	return strings.Join(notices, "\n"), nil
}
