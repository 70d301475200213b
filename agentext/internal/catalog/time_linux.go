package catalog

import (
	"io/fs"
	"syscall"
)

// changeTime also moves when a copy keeps its source's modification time.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
