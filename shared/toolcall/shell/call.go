package shell

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// A Dialect is the language of a command line. [Parse] reads only Bash.
type Dialect string

// The dialects.
const (
	Bash       Dialect = "bash"
	PowerShell Dialect = "powershell"
)

// A Script is the command line in a tool call.
type Script struct {
	Text    string
	Dialect Dialect
	Dir     string
}

// FromCall reads a call of bash, pwsh or terminal_send made in the absolute
// folder dir; other tools give nil. A persistent shell or terminal may have left
// dir in an earlier call, which cannot be seen here. Arguments that it cannot
// understand are an error, which a guard should treat as a refusal.
func FromCall(tool string, args json.RawMessage, dir string) (*Script, error) {
	s, key := &Script{Dialect: Bash, Dir: dir}, "command"
	switch tool {
	case "bash":
	case "pwsh":
		s.Dialect = PowerShell
	case "terminal_send":
		key = "text"
	default:
		return nil, nil
	}
	// A map, because decoding into a struct would accept "Command" in place of the key that the host reads.
	var fields map[string]any
	if err := json.Unmarshal(args, &fields); err != nil {
		return nil, fmt.Errorf("the arguments of %s must be a JSON object", tool)
	}
	var ok bool
	if s.Text, ok = fields[key].(string); !ok {
		return nil, fmt.Errorf("%s needs %q, as a string", tool, key)
	}
	if tool == "terminal_send" { // a terminal takes a carriage return for Enter
		s.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.Text)
	}
	workdir, ok := fields["workdir"].(string)
	switch {
	case !ok && fields["workdir"] != nil:
		return nil, fmt.Errorf("the workdir of %s must be a string", tool)
	case filepath.IsAbs(workdir):
		s.Dir = filepath.Clean(workdir)
	case dir != "":
		s.Dir = filepath.Join(dir, workdir)
	}
	return s, nil
}
