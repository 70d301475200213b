package vault

import (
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

func (c *Config) dataDir() (string, error) {
	dir := c.DataDir
	if dir == "" {
		home := os.Getenv("DSH_HOME")
		if strings.TrimSpace(home) == "" {
			if home, _ = Installation(); home == "" {
				home = "~/.dsh"
			}
		}
		dir = filepath.Join(home, "plugins", "dsh-secrets")
	}
	if inUserHome(dir) {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find DSH's home (%w); set DSH_HOME", err)
		}
		dir = filepath.Join(user, dir[1:])
	}
	return filepath.Abs(dir)
}

// Installation returns DSH's home and the profile, if this binary lies under
// HOME/profiles/PROFILE/node_modules. Some of DSH's presets give commands no DSH_HOME.
func Installation() (home, profile string) {
	path, err := os.Executable()
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		dir := filepath.Dir(path)
		if profiles := filepath.Dir(dir); filepath.Base(path) == "node_modules" && filepath.Base(profiles) == "profiles" {
			return filepath.Dir(profiles), filepath.Base(dir)
		}
	}
	return "", ""
}
