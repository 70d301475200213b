package action

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/display"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// MaxBody is the size of the largest body file, which is above all that GitHub accepts.
const MaxBody = 1 << 20

// Body returns the text of an argument such as "body". The text is given directly, or as a
// file in the project through the matching argument, such as "bodyFile". The result is nil if
// neither is given. Call it while planning, so that the plan's Reads list the file.
func (c *Call) Body(argument string, text *string, file string) (*string, error) {
	if file == "" {
		return text, nil
	}
	if text != nil && *text != "" {
		return nil, fmt.Errorf("give %s or %[1]sFile, not both", argument)
	}
	if content, known := c.bodies[file]; known {
		return &content, nil
	}
	content, err := c.readText(file)
	if err != nil {
		return nil, fmt.Errorf("%sFile: %w", argument, err)
	}
	c.reads, c.bodies[file] = append(c.reads, file), content
	return &content, nil
}

func (c *Call) readText(name string) (string, error) {
	path, err := c.Caller.Resolve(name)
	if err != nil {
		return "", err
	}
	return ReadText(path, name)
}

// ReadText returns the text of a body file, without a byte order mark or CRLF. Errors call it name.
func ReadText(path, name string) (string, error) {
	if info, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%w; give a path from the working directory", err)
	} else if !info.Mode().IsRegular() || info.Size() > MaxBody {
		return "", fmt.Errorf("%q must be a text file of at most 1 MiB", name)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err == nil && (!utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0) {
		err = fmt.Errorf("%q is not text in UTF-8; save it as that", name)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// Spill creates a temporary file that only this user can read, calls write to fill it, and
// returns its path for [plugin.Result.SpillPath]. On failure no file is left.
func Spill(write func(io.Writer) error) (string, error) {
	file, err := os.CreateTemp("", "githubtoolkit-*.txt")
	if err != nil {
		return "", err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// bound keeps a result's text within maxOutputBytes.
func (c *Call) bound(result plugin.Result) plugin.Result {
	whole := result.Text
	if len(whole) <= c.Config.MaxOutputBytes {
		return result
	}
	path, err := Spill(func(w io.Writer) error {
		_, err := io.WriteString(w, whole)
		return err
	})
	tail := fmt.Sprintf("\n[Cut. All %d bytes are in %s]", len(whole), path)
	if err != nil {
		tail = fmt.Sprintf("\n[Cut from %d bytes. The rest could not be saved: %.200v]", len(whole), err)
	}
	result.Text = display.Cut(whole, max(c.Config.MaxOutputBytes-len(tail), 0)) + tail
	result.Truncated, result.SpillPath = true, path
	return result
}

// Writable fails in DSH's read-only mode. It is for a plan whose Writes do not show that it writes.
func (c *Call) Writable() error {
	if c.Caller.Sandbox == "read-only" {
		return errors.New("this conversation is in read-only mode, so no local file may be written; ask the person to change the mode")
	}
	return nil
}

// InGitDir reports whether a path lies in a .git folder, where a file can make git run code.
func InGitDir(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool {
		return strings.EqualFold(strings.TrimRight(part, ". "), ".git") // Windows drops those endings
	})
}
