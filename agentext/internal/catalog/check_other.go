//go:build !linux && !darwin

package catalog

import (
	"io/fs"
	"slices"
)

func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }

func anyChanged(watches []watch) bool { return slices.ContainsFunc(watches, watch.changed) }
