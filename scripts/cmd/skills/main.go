// Skills copies skills/PLUGIN into the working directory, for go generate: go:embed
// takes nothing from outside a module.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go generate ./PLUGIN/...")
		os.Exit(2)
	}
	if err := replace(".", filepath.Join("..", "..", "..", "skills", os.Args[1])); err != nil {
		fmt.Fprintln(os.Stderr, "skills:", err)
		os.Exit(1)
	}
}

// replace makes the skills in dir those of source.
func replace(dir, source string) error {
	if _, err := os.Stat(source); err != nil {
		return err
	}
	old, err := filepath.Glob(filepath.Join(dir, "*", "SKILL.md"))
	if err != nil {
		return err
	}
	for _, path := range old {
		if err := os.RemoveAll(filepath.Dir(path)); err != nil {
			return err
		}
	}
	return os.CopyFS(dir, os.DirFS(source))
}
