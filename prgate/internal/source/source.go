// Package source reads the files that an agent writes.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that Read takes.
const MaxSize = 256 << 20

// Read returns a file's text as UTF-8 without a byte order mark.
func Read(path string) ([]byte, error) {
	size, err := regular(path)
	if err != nil {
		return nil, err
	}
	if size > MaxSize {
		return nil, fmt.Errorf("%s is over %d MiB, the most that is scanned", path, MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Text(data), nil
}

// Text returns a file's bytes as UTF-8 without a byte order mark. It may return data itself.
func Text(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef { // no mark starts so
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is invalid is replaced, not refused
	return text
}

// Sum returns the SHA-256 of a file's bytes, in hex.
func Sum(path string) (string, error) {
	size, err := regular(path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	// Most files are small, and a File would copy itself through a buffer of 32 KiB.
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, make([]byte, min(size+1, 32<<10))); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// regular refuses a pipe or a device, which could stall a read.
func regular(path string) (size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a regular file", path)
	}
	return info.Size(), nil
}

// SumOf returns the SHA-256 of data, in hex.
func SumOf(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}
