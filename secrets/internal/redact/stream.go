package redact

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

const (
	chunkSize = 64 << 10
	// maxPublicRun bounds the public text that waits for a private needle to join it.
	maxPublicRun = 256 << 10
	// Pause is the silence after which [Redactor.Copy] calls [Writer.Release].
	Pause = 50 * time.Millisecond
)

// A Writer redacts a stream in flat memory. It holds back only the text that could
// still become a match, and its output is that of [Redactor.String] however the
// stream is cut. It is not safe for concurrent use.
type Writer struct {
	r       *Redactor
	dst     io.Writer
	buf     []byte
	out     []byte
	m       merger
	scanned int  // needles that start before this offset in buf are known
	sent    int  // buf has been dealt with up to here
	inMask  bool // the last output was a placeholder, which ends at sent
	err     error
}

// NewWriter returns a writer to dst, which the caller must close.
func (r *Redactor) NewWriter(dst io.Writer) *Writer { return &Writer{r: r, dst: dst} }

// text is valid until buf next changes. Nothing keeps a part of it.
func (w *Writer) text() string { return unsafe.String(unsafe.SliceData(w.buf), len(w.buf)) }

func (w *Writer) Write(p []byte) (n int, err error) {
	for chunk := range slices.Chunk(p, chunkSize) {
		w.buf = append(w.buf, chunk...)
		undecided := w.undecided(false)
		w.r.scan(w.text(), w.scanned, undecided, &w.m)
		w.scanned = undecided
		if w.m.run.End <= undecided {
			w.m.close()
		}
		upTo := undecided
		if w.m.open && (w.m.masked || undecided-w.m.run.Start < maxPublicRun) {
			upTo = w.m.run.Start
		}
		if w.send(&w.m, upTo) != nil {
			return n, w.err
		}
		w.compact()
		n += len(chunk)
	}
	return n, w.err
}

// Release writes the held text that resembles a secret only by chance, such as the
// last letter of a prompt. Call it when the source has gone quiet. If that text
// does turn out to start a secret, the rest is still masked; what shows is under 8
// bytes of an encoding, or 2 of a value that starts in the middle of a word.
func (w *Writer) Release() error { return w.finish(w.m, w.undecided(true)) }

// Close writes all that is held. It does not close the destination.
func (w *Writer) Close() error { return w.finish(w.m, len(w.buf)) }

// finish sends as if no needle started at or after end. It works on a copy of the
// merger, since more text may follow.
func (w *Writer) finish(m merger, end int) error {
	w.r.scan(w.text(), w.scanned, end, &m)
	m.close()
	return w.send(&m, end)
}

// send writes m's finished spans, and the plain text up to end.
func (w *Writer) send(m *merger, end int) error {
	w.out = w.out[:0]
	for _, s := range m.spans {
		if s.End <= w.sent {
			continue
		}
		w.plain(s.Start)
		if !w.inMask || s.Start == w.sent {
			w.out = append(append(append(w.out, PlaceholderPrefix...), s.Name...), ']')
		}
		w.sent, w.inMask = s.End, true
	}
	m.spans = m.spans[:0]
	w.plain(end)
	if len(w.out) > 0 && w.err == nil {
		_, w.err = w.dst.Write(w.out)
	}
	return w.err
}

func (w *Writer) plain(end int) {
	if end > w.sent {
		w.out = append(w.out, w.buf[w.sent:end]...)
		w.sent, w.inMask = end, false
	}
}

// compact drops the text that is sent or certain to be masked, but for one byte
// that tells whether a word starts. Offsets into dropped text go negative.
func (w *Writer) compact() {
	drop := w.scanned - 1
	if !w.m.masked {
		drop = min(drop, w.sent)
	}
	if drop > 0 {
		w.buf = w.buf[:copy(w.buf, w.buf[drop:])]
		w.scanned, w.sent = w.scanned-drop, w.sent-drop
		w.m.run.Start, w.m.run.End = w.m.run.Start-drop, w.m.run.End-drop
	}
}

// undecided returns the first offset from which the rest of buf is the beginning
// of a needle. With likely, beginnings that chance explains do not count.
func (w *Writer) undecided(likely bool) int {
	text := w.text()
	start := len(text)
	for solid := 0; start > w.scanned && solid < Fragment && len(text)-start < Fragment*(maxGap+maxSlashes+1); start-- {
		if strings.IndexByte("\r\n \t\\nr", text[start-1]) < 0 {
			solid++
		}
	}
	var win window
	for ; start < len(text); start++ {
		for _, escaped := range [...]bool{false, true} {
			if isBreak(text[start]) || escaped && !win.slash {
				break
			}
			if win.read(text, start, Fragment, escaped); win.n == Fragment {
				continue
			}
			prefix := string(win.bytes[:win.n])
			if w.r.begins(prefix, likely) || likely && w.r.opens(prefix, text, start) {
				return start
			}
		}
	}
	return start
}

// begins reports whether a longer needle starts with prefix; with likely, a private
// one of which prefix is at least half.
func (r *Redactor) begins(prefix string, likely bool) bool {
	sorted := r.sorted()
	i, _ := slices.BinarySearch(sorted, prefix)
	for _, key := range sorted[i:] {
		if !strings.HasPrefix(key, prefix) {
			break
		}
		if len(key) > len(prefix) && (!likely || 2*len(prefix) >= len(key) && r.needles[key].need == 0) {
			return true
		}
	}
	return false
}

// opens reports whether prefix, which is text[start:], looks like the start of a plain value.
func (r *Redactor) opens(prefix, text string, start int) bool {
	if isBreak(text[len(text)-1]) || len(prefix) < 3 && start > 0 && isAlphanumeric(rune(text[start-1])) {
		return false
	}
	return slices.ContainsFunc(r.openings, func(s string) bool { return len(s) > len(prefix) && strings.HasPrefix(s, prefix) })
}

// Copy redacts src to dst until src ends, and shows a prompt or the end of a line
// as soon as src has been quiet for [Pause].
func (r *Redactor) Copy(dst io.Writer, src io.Reader) error {
	w := r.NewWriter(dst)
	var mu sync.Mutex
	var quietSince time.Time
	timer := time.AfterFunc(Pause, func() {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(quietSince) >= Pause { // a slow destination is not a quiet source
			_ = w.Release() // w keeps the error for the next call
		}
	})
	defer timer.Stop()
	buf := make([]byte, chunkSize)
	for {
		n, readErr := src.Read(buf)
		mu.Lock()
		_, err := w.Write(buf[:n])
		if readErr != nil {
			err = w.Close()
		}
		quietSince = time.Now()
		timer.Reset(Pause)
		mu.Unlock()
		if err != nil || errors.Is(readErr, io.EOF) {
			return err
		} else if readErr != nil {
			return readErr
		}
	}
}
