package cli

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ErrReported exits 1 and prints nothing.
var ErrReported = errors.New("reported")

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usagef returns an error that exits 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
