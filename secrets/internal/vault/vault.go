// Package vault joins the registry, the dotenv files and the redactor, for the
// resident plugin and the command line alike. No error holds a value.
package vault

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
	"github.com/dshplugins/dsh-plugins/secrets/internal/registry"
)

// The kinds of refusal that callers tell apart, with [errors.Is].
var (
	ErrInvalidNames = errors.New("invalid names")
	ErrInvalidValue = errors.New("invalid value")
	ErrInvalidFile  = errors.New("invalid dotenv file")
	ErrOutside      = errors.New("outside the project")
	ErrNotManaged   = errors.New("not managed")
)

type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

// A Vault is the managed secrets of one registry. It is safe for concurrent use.
type Vault struct {
	dir          string
	allowOutside bool
	hostStart    time.Time
	now          func() time.Time

	mu       sync.Mutex
	registry cached[*registry.Registry]
	guarded  map[string]map[string]bool // names by path
	files    map[string]*cachedFile
	secrets  []redact.Secret // every value ever seen; it only grows
	known    map[redact.Secret]bool
	view     *View
}

// Open returns the vault that c describes, and touches no file.
func Open(c Config) (*Vault, error) {
	dir, err := c.dataDir()
	if err != nil {
		return nil, err
	}
	return &Vault{
		dir: dir, allowOutside: c.AllowOutsideCwd, now: time.Now,
		guarded: map[string]map[string]bool{}, files: map[string]*cachedFile{}, known: map[redact.Secret]bool{},
	}, nil
}

// Reside tells the vault, before its first use, when its host started: what has
// been forgotten since then stays guarded and redacted.
func (v *Vault) Reside(hostStart time.Time) { v.hostStart = hostStart }

// DataDir returns the folder of the registry, which a guard must protect.
func (v *Vault) DataDir() string { return v.dir }

// sameFile sees through links and, where the file system ignores it, letter case.
func sameFile(a, b string) bool {
	if a == b {
		return true
	}
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
