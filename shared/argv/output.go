package argv

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"unicode/utf8"
)

// output shares one budget between the two streams.
type output struct {
	mu        sync.Mutex
	kept      [2][]byte // stdout, stderr
	room      int
	truncated bool
	spill     spill
}

// collect reads a stream to its end. It holds back a character that a read
// split, so that neither the budget nor the other stream can come between its bytes.
func (o *output) collect(stream int, r io.Reader) {
	buf := make([]byte, 32<<10)
	for held := 0; ; {
		n, err := r.Read(buf[held:])
		data := buf[:held+n]
		if err != nil {
			o.add(stream, data)
			return
		}
		whole := wholeCharacters(data)
		o.add(stream, data[:whole])
		held = copy(buf, data[whole:])
	}
}

func (o *output) add(stream int, data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	head, rest := take(data, &o.room)
	o.kept[stream] = append(o.kept[stream], head...)
	if len(rest) > 0 {
		o.truncated = true
		o.spill.add(rest)
	}
}

// finish is called once, after both streams have ended.
func (o *output) finish() Result {
	return Result{Stdout: o.kept[0], Stderr: o.kept[1], Truncated: o.truncated, SpillPath: o.spill.finish()}
}

// take splits off what fits and charges it to room. After a cut no room is left,
// or a later short write would land ahead of the bytes that were cut.
func take(data []byte, room *int) (head, rest []byte) {
	if len(data) <= *room {
		*room -= len(data)
		return data, nil
	}
	n := wholeCharacters(data[:*room])
	*room = 0
	return data[:n], data[n:]
}

// wholeCharacters returns the length of data less an unfinished last character.
func wholeCharacters(data []byte) int {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}

// spill is the file for output beyond the budget. Its failure does not stop the
// program, which may be halfway through a change.
type spill struct {
	dir       string
	file      *os.File
	room      int
	discarded int64
	err       error
}

func (s *spill) add(data []byte) {
	if s.file == nil && s.err == nil {
		s.err = s.create()
	}
	if s.err != nil {
		return
	}
	head, rest := take(data, &s.room)
	s.discarded += int64(len(rest))
	if len(head) > 0 {
		_, s.err = s.file.Write(head)
	}
}

func (s *spill) create() (err error) {
	if s.dir != "" {
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return err
		}
	}
	s.room = MaxSpill
	s.file, err = os.CreateTemp(s.dir, "output-*.log")
	return err
}

// finish returns the file's name, or removes a file that has a silent gap.
func (s *spill) finish() string {
	if s.file == nil {
		return ""
	}
	if s.discarded > 0 && s.err == nil {
		_, s.err = fmt.Fprintf(s.file, "\n[%d more bytes were discarded]\n", s.discarded)
	}
	if errors.Join(s.err, s.file.Close()) != nil {
		_ = os.Remove(s.file.Name())
		return ""
	}
	return s.file.Name()
}
