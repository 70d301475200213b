package argv

import (
	"sync"
	"unicode/utf8"
)

// output keeps the start of both streams, within one budget.
type output struct {
	mu             sync.Mutex
	stdout, stderr []byte
	room           int
	truncated      bool
}

// A stream writes to one half of an output.
type stream struct {
	*output
	kept *[]byte
}

func (s stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := min(len(data), s.room)
	*s.kept = append(*s.kept, data[:n]...)
	s.room -= n
	s.truncated = s.truncated || n < len(data)
	return len(data), nil
}

func (o *output) result() Result {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.truncated {
		return Result{Stdout: wholeCharacters(o.stdout), Stderr: wholeCharacters(o.stderr), Truncated: true}
	}
	return Result{Stdout: o.stdout, Stderr: o.stderr}
}

// wholeCharacters drops an unfinished last character.
func wholeCharacters(data []byte) []byte {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return data[:i]
		}
	}
	return data
}
