package catalog

import (
	"io/fs"
	"os"
	"time"
)

// A stamp tells versions of a file apart without reading it. The zero stamp is
// that of a file that is absent.
type stamp struct {
	version

	// young is set if the file had changed so recently that a further change
	// could get the same times. Such a stamp proves nothing.
	young bool
}

type version struct{ size, modified, changed int64 }

func stampOf(info fs.FileInfo) stamp {
	v := version{info.Size(), info.ModTime().UnixNano(), changeTime(info)}
	tick := 30 * time.Millisecond
	if v.changed%int64(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // a file system with coarse times
	}
	return stamp{v, time.Since(time.Unix(0, v.changed)).Abs() < tick}
}

func stampAt(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// A watch is a path with the stamp that it had when it was read.
type watch struct {
	path  string
	stamp stamp
}

func (w watch) changed() bool { return w.stamp.young || stampAt(w.path).version != w.stamp.version }

// Changed reports whether any of the rules' files may differ from what was read.
func Changed(rules []*Rule) bool {
	watches := make([]watch, len(rules))
	for i, r := range rules {
		watches[i] = r.watch()
	}
	return anyChanged(watches)
}

func (f *File) watch() watch { return watch{f.Path, f.stamp} }
