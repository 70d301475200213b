// Package profile reads and changes a profile of the person's DSH.
package profile

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Profile is a named set of bundles and config under DSH's home.
type Profile struct {
	Home string
	Name string
}

// Find returns the profile of that name, which need not exist yet.
func Find(name string) (Profile, error) {
	if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, "-") {
		return Profile{}, fmt.Errorf("%q is not a profile name; DSH's own are web and headless", name)
	}
	home := os.Getenv("DSH_HOME")
	if strings.TrimSpace(home) == "" {
		home = "~/.dsh"
	}
	if home == "~" || strings.HasPrefix(home, "~/") || strings.HasPrefix(home, `~\`) {
		user, err := os.UserHomeDir()
		if err != nil {
			return Profile{}, fmt.Errorf("cannot find DSH's home (%w); set DSH_HOME", err)
		}
		home = filepath.Join(user, home[1:])
	}
	home, err := filepath.Abs(home)
	return Profile{Home: home, Name: name}, err
}

// Dir is the profile's folder.
func (p Profile) Dir() string { return filepath.Join(p.Home, "profiles", p.Name) }

// Has reports whether the profile loads that bundle.
func (p Profile) Has(bundle string) bool {
	var manifest struct {
		DSH struct {
			Profile struct{ Bundles []string }
		}
	}
	data, err := os.ReadFile(filepath.Join(p.Dir(), "package.json"))
	return err == nil && json.Unmarshal(data, &manifest) == nil && slices.Contains(manifest.DSH.Profile.Bundles, bundle)
}
