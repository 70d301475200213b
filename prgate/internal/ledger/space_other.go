//go:build !linux

package ledger

import "os"

// Only Linux looks ahead for space; here a full disk is found by the append.

func reserve(f *os.File, _ int64) error { return hasRoom(f.Name()) }

func hasRoom(string) error { return nil }
