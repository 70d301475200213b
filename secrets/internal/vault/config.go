package vault

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Config is the plugin's row in a DSH profile.
type Config struct {
	TimeoutMs       int    `json:"timeoutMs" default:"600000" min:"1" max:"2147483647" doc:"How long the form waits for the person, in milliseconds."`
	DataDir         string `json:"dataDir" doc:"The absolute path of the registry's folder. If empty, plugins/dsh-secrets in DSH's home."`
	AllowOutsideCwd bool   `json:"allowOutsideCwd" doc:"Whether a dotenv file may lie outside the project."`
}

// Validate checks what the tags cannot.
func (c *Config) Validate() error {
	if c.DataDir != "" && !filepath.IsAbs(c.DataDir) && !inUserHome(c.DataDir) {
		return fmt.Errorf("dataDir is %q, but must be an absolute path; leave the key out for the default", c.DataDir)
	}
	return nil
}

func inUserHome(path string) bool {
	return path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)
}

// Home returns DSH's home.
func Home() (string, error) {
	return absolute(cmp.Or(strings.TrimSpace(os.Getenv("DSH_HOME")), "~/.dsh"))
}

func (c *Config) dataDir() (string, error) {
	if c.DataDir != "" {
		return absolute(c.DataDir)
	}
	home, err := Home()
	return filepath.Join(home, "plugins", "dsh-secrets"), err
}

func absolute(dir string) (string, error) {
	if inUserHome(dir) {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find DSH's home (%w); set DSH_HOME", err)
		}
		dir = filepath.Join(user, dir[1:])
	}
	return filepath.Abs(dir)
}
