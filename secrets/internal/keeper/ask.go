package keeper

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
)

// patience is how long a hook waits for a keeper, and again for each 8 MiB of text.
const patience = 2 * time.Second

// Keepers are the sockets of the keepers that hold old values.
type Keepers []string

// Tell makes sure that each keeper in dir has read the files at paths as they are now, and returns those
// that hold old values. A hook cannot tell its own agent's keeper from another's, so it uses all.
func Tell(dir string, paths []string) (holders Keepers) {
	entries, _ := os.ReadDir(dir) // there may be no keeper
	for _, entry := range entries {
		socket, isNote := strings.CutSuffix(filepath.Join(dir, entry.Name()), noteEnding)
		if !isNote {
			continue
		}
		var n note
		if data, err := os.ReadFile(socket + noteEnding); err != nil || json.Unmarshal(data, &n) != nil || !n.covers(paths) {
			n.HasOld = ask(socket, request{Paths: paths}).HasOld
		}
		if n.HasOld {
			holders = append(holders, socket)
		}
	}
	return holders
}

// covers reports whether the keeper has read all of paths, and none of its files has changed since.
func (n note) covers(paths []string) bool {
	for path, noted := range n.Files {
		if stamp, _ := discover.StampOf(path); !noted.Holds(stamp) {
			return false
		}
	}
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, known := n.Files[path]
		return !known
	})
}

// Spans returns the places of old values in text, in no order.
func (keepers Keepers) Spans(text string) (spans []redact.Span) {
	for _, socket := range keepers {
		spans = append(spans, ask(socket, request{Text: text}).Spans...)
	}
	return spans
}

// ask returns the zero reply if the keeper does not answer. Its note is then removed, so that an agent
// which was killed or suspended holds up no other. A keeper that wakes writes it again.
func ask(socket string, asked request) (answer reply) {
	conn, err := net.DialTimeout("unix", socket, patience)
	if err == nil {
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(patience * time.Duration(1+len(asked.Text)>>23))) // it fails only once closed
		if err = gob.NewEncoder(conn).Encode(asked); err == nil {
			err = gob.NewDecoder(conn).Decode(&answer)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrPermission) { // a sandbox says nothing about the keeper
		_ = os.Remove(socket + noteEnding)
	}
	return answer
}
