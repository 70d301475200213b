// Package transfer moves files to and from GitHub in flat memory, and checks that
// what was moved is what was meant.
package transfer

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// Size gives a number of bytes as people read it.
func Size(bytes int64) string {
	switch n := float64(bytes); {
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 999_950:
		return fmt.Sprintf("%.1f kB", n/1e3)
	case bytes < 999_950_000:
		return fmt.Sprintf("%.1f MB", n/1e6)
	default:
		return fmt.Sprintf("%.2f GB", n/1e9)
	}
}

// A Meter reports the progress of one call, over one or more streams in turn.
type Meter struct {
	ctx         context.Context
	done, total int64
	shown       int64 // done, at the last report
	shownAt     time.Time
}

// NewMeter starts a count of total bytes, which is 0 if unknown.
func NewMeter(ctx context.Context, total int64) *Meter { return &Meter{ctx: ctx, total: total} }

// Reader counts what is read from r. It reports the label at once, and then at
// most once a second and once for each hundredth of the total.
func (m *Meter) Reader(label string, r io.Reader) io.Reader {
	m.report(label)
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if m.done += int64(n); m.done-m.shown > m.total/100 && time.Since(m.shownAt) >= time.Second {
			if m.total > 0 {
				m.report(fmt.Sprintf("%s: %d%% of %s", label, 100*m.done/m.total, Size(m.total)))
			} else {
				m.report(label + ": " + Size(m.done))
			}
		}
		return n, err
	})
}

func (m *Meter) report(text string) {
	m.shown, m.shownAt = m.done, time.Now()
	plugin.Progress(m.ctx, m.done, m.total, text)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
