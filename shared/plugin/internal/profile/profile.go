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

// Installed returns the profile in which the running binary lies, if there is one.
func Installed() (Profile, bool) {
	path, err := os.Executable()
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		dir := filepath.Dir(path)
		if profiles := filepath.Dir(dir); filepath.Base(path) == "node_modules" && filepath.Base(profiles) == "profiles" {
			return Profile{Home: filepath.Dir(profiles), Name: filepath.Base(dir)}, true
		}
	}
	return Profile{}, false
}

// Dir is the profile's folder.
func (p Profile) Dir() string { return filepath.Join(p.Home, "profiles", p.Name) }

// manifest is the part of a package.json that a profile's and a bundle's are read for.
type manifest struct {
	Dependencies map[string]string
	DSH          struct {
		Profile struct{ Bundles []string }
	}
	DSHPlugin *struct{}
}

// readManifest gives an empty manifest for one that is missing or broken, which DSH itself reports.
func readManifest(dir string) (m manifest) {
	data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal(data, &m)
	return m
}

// Has reports whether the profile loads that bundle.
func (p Profile) Has(bundle string) bool {
	return slices.Contains(readManifest(p.Dir()).DSH.Profile.Bundles, bundle)
}

// Foreign reports whether the profile loads a bundle of that name which was not
// made by this module, and returns what "dsh plugin add" needs to install it again.
func (p Profile) Foreign(bundle string) (spec string, ok bool) {
	if !p.Has(bundle) || readManifest(filepath.Join(p.Dir(), "node_modules", bundle)).DSHPlugin != nil {
		return "", false
	}
	return bundle + "@" + readManifest(p.Dir()).Dependencies[bundle], true
}
