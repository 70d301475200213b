package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Traces returns, by name, all that DSH has left: its output, and each file in its
// home and its temporary folder, decompressed. Stop it first, so that its logs are whole.
func (d *DSH) Traces() map[string]string {
	d.t.Helper()
	traces := map[string]string{"stdout": d.process.output("stdout"), "stderr": d.process.output("stderr")}
	decoder, err := zstd.NewReader(nil)
	check(d.t, err)
	defer decoder.Close()
	check(d.t, filepath.WalkDir(d.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || entry.Name() == "bundles":
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(path)
		if err == nil && strings.HasSuffix(path, ".zstd") {
			data, err = decoder.DecodeAll(data, nil)
		}
		traces[strings.TrimPrefix(path, d.dir)] = string(data)
		return err
	}))
	return traces
}
