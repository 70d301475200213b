package profile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/dshplugins/dsh-plugins/shared/argv"
	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/bundle"
)

// Install adds the running binary to the profile, or upgrades it there, and
// returns the path of the installed copy.
func (p Profile) Install(ctx context.Context, id bundle.Identity) (string, error) {
	for _, other := range slices.Sorted(maps.Keys(id.Clashes)) {
		if _, ok := p.Foreign(other); ok {
			return "", fmt.Errorf("DSH profile %s has the JavaScript plugin %s, which also registers the tool %s, and DSH does not start with both. "+
				"Nothing was changed. Replace that plugin first, or remove it: dsh plugin --profile %[1]s remove %[2]s", p.Name, other, id.Clashes[other])
		}
	}
	if err := findTools(); err != nil {
		return "", err
	}
	build, err := bundle.Running()
	if err != nil {
		return "", err
	}
	packed, err := bundle.Write(id, build, p.store(id))
	if err != nil {
		return "", fmt.Errorf("write the bundle: %w", err)
	}
	data, err := os.ReadFile(packed)
	if err != nil {
		return "", err
	}
	// pnpm would take a tarball with the old name for the old tarball.
	tarball := filepath.Join(p.store(id), fmt.Sprintf("%.8x.tgz", sha256.Sum256(data)))
	if err := os.Rename(packed, tarball); err != nil {
		return "", err
	}
	if err := p.manage(ctx, "add", tarball); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(p.store(id))
	for _, entry := range entries {
		if old := filepath.Join(p.store(id), entry.Name()); old != tarball {
			err = errors.Join(err, os.Remove(old))
		}
	}
	return p.Binary(id), err
}

// Uninstall removes the bundle from the profile. Config and data stay.
func (p Profile) Uninstall(ctx context.Context, id bundle.Identity) error {
	if err := findTools(); err != nil {
		return err
	}
	if err := p.manage(ctx, "remove", id.Package); err != nil {
		return err
	}
	return os.RemoveAll(p.store(id))
}

// Binary is where the profile keeps the plugin's binary.
func (p Profile) Binary(id bundle.Identity) string {
	return filepath.Join(p.Dir(), "node_modules", id.Package, id.BinaryPath(runtime.GOOS))
}

// store holds the installed tarball, which pnpm reads again whenever the profile changes.
func (p Profile) store(id bundle.Identity) string {
	return filepath.Join(p.Home, "bundles", p.Name, id.FileStem())
}

func (p Profile) manage(ctx context.Context, verb, operand string) error {
	result, err := argv.Run(ctx, argv.Command{
		Args:    []string{"dsh", "plugin", "--profile", p.Name, verb, operand},
		Env:     []string{"DSH_HOME=" + p.Home},
		Timeout: 10 * time.Minute,
	})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("dsh plugin %s failed:\n%s%s", verb, result.Stdout, result.Stderr)
	}
	return err
}

func findTools() error {
	if _, err := exec.LookPath("dsh"); err != nil {
		return errors.New("dsh is not on PATH; install DeepSeek Harness (the npm package @deepseek-ai/dsh), or put its dsh command on PATH")
	}
	if _, err := exec.LookPath("pnpm"); err != nil {
		return errors.New("pnpm is not on PATH, and DSH installs plugins with it; run: npm install -g pnpm@10")
	}
	return nil
}
