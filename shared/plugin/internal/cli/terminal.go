package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Terminal is a command's operands and streams.
type Terminal struct {
	Args     []string
	Dir      string
	In       io.Reader
	Out, Err io.Writer
	JSON     bool
}

// PrintJSON writes value to Out as one line.
func (t *Terminal) PrintJSON(value any) error {
	encoder := json.NewEncoder(t.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Printf writes to Out.
func (t *Terminal) Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(t.Out, format, args...) // a closed pipe ends the process by itself
}

// Notef writes to Err.
func (t *Terminal) Notef(format string, args ...any) {
	_, _ = fmt.Fprintf(t.Err, format, args...) // there is nowhere else to report to
}

// A Tone says whether news is good.
type Tone string

// The tones, as doctor prints them.
const (
	Good    Tone = "ok"
	Warning Tone = "warning"
	Bad     Tone = "fault"
)

// Paint colours text, if Out is a terminal that wants colour.
func (t *Terminal) Paint(tone Tone, text string) string {
	if !isTerminal(t.Out) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return "\x1b[" + map[Tone]string{Good: "32", Warning: "33", Bad: "31"}[tone] + "m" + text + "\x1b[0m"
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Printable escapes control and invisible characters.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// ErrReported exits 1 and prints nothing.
var ErrReported = errors.New("reported")

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usagef returns an error that exits 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
