// Package keeper remembers the values that were replaced or deleted, for an agent whose
// hooks are each a new process.
//
// The keeper is the plugin's MCP server, which lives as long as the agent. It reads the files
// that hooks name to it, and holds their values in memory only. On disk it has a socket and a
// note with the stamps of those files, so a hook connects only when a file has changed or a
// value has gone. It answers with places in a text, and never with a value.
package keeper

import (
	"crypto/rand"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
)

// noteEnding makes the name of a keeper's note from that of its socket.
const noteEnding = ".json"

// A note is what a keeper knew after its last request.
type note struct {
	Files  map[string]discover.Stamp
	HasOld bool // some value that it has read is in none of the files now
}

type request struct {
	Paths []string // to read from now on
	Text  string   // to search for old values
}

type reply struct {
	HasOld bool
	Spans  []redact.Span
}

// A Memory reads the given files, and again all that it has read before. It returns the stamps
// of those that exist, and the values that have gone from them.
type Memory func(paths []string) (map[string]discover.Stamp, []redact.Secret)

// A Keeper answers hooks until it is closed.
type Keeper struct {
	listener net.Listener
	socket   string
	memory   Memory

	mu       sync.Mutex
	closed   bool
	old      []redact.Secret
	redactor *redact.Redactor // of old; nil if there is none
}

// Start runs a keeper with its socket in dir, which only the user can enter.
func Start(dir string, memory Memory) (*Keeper, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	removeDead(dir)
	k := &Keeper{socket: filepath.Join(dir, rand.Text()[:8]), memory: memory} // a socket's path has about 100 bytes at most
	var err error
	if k.listener, err = net.Listen("unix", k.socket); err != nil {
		return nil, fmt.Errorf("%w; if that path is too long, set dataDir to a shorter one", err)
	}
	if err := k.save(note{}); err != nil {
		k.Close()
		return nil, err
	}
	go func() {
		for conn, err := k.listener.Accept(); err == nil; conn, err = k.listener.Accept() {
			go k.answer(conn)
		}
	}()
	return k, nil
}

// removeDead removes the files of keepers that were killed.
func removeDead(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		// A new socket may not be listening yet.
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		name, _, _ := strings.Cut(entry.Name(), ".")
		if conn, err := net.DialTimeout("unix", filepath.Join(dir, name), patience); err == nil {
			_ = conn.Close()
		} else {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next keeper tries again
		}
	}
}

// Close removes the keeper's socket and note.
func (k *Keeper) Close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closed = true
	_, _ = k.listener.Close(), os.Remove(k.socket+noteEnding) // what is left goes when a keeper starts
}

func (k *Keeper) answer(conn net.Conn) {
	defer conn.Close()
	var asked request
	err := gob.NewDecoder(conn).Decode(&asked)
	var answer reply
	// Even a hook that gave up waiting gets this far, and so has the note written again.
	if redactor := k.look(asked.Paths); redactor != nil && err == nil {
		answer = reply{true, slices.DeleteFunc(redactor.Spans(asked.Text), func(s redact.Span) bool { return s.Shape })}
	}
	_ = gob.NewEncoder(conn).Encode(answer) // the hook may have gone
}

// look brings the memory and the note up to date, and returns a redactor of the old values, or nil.
func (k *Keeper) look(paths []string) *redact.Redactor {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return nil
	}
	files, old := k.memory(paths)
	if len(old) == 0 {
		k.redactor = nil
	} else if !slices.Equal(old, k.old) {
		k.redactor = redact.New(old)
	}
	k.old = old
	_ = k.save(note{files, len(old) > 0}) // an old note only makes hooks ask again
	return k.redactor
}

func (k *Keeper) save(n note) error {
	data, _ := json.Marshal(n) // numbers and text always marshal
	if err := os.WriteFile(k.socket+".next", data, 0o600); err != nil {
		return err
	}
	return os.Rename(k.socket+".next", k.socket+noteEnding)
}
