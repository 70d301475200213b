// Package change describes a change to a project as the texts before and after it.
package change

// A File is one path that a change touches. A file that moved is two: one deleted and one added.
type File struct {
	Path            string // from the project root, with slashes
	Before, After   []byte // as UTF-8; empty where the file is absent, binary or too large
	Existed, Exists bool
}

// A Set is a whole change: one tool call, a turn, the index or a branch.
type Set struct {
	Files []File // by path
	Tree  Tree   // the project after the change; nil if only Files are known
	// Whole is set if Files is all of the work, and not one write or one part of it. Only then does it
	// mean something that a file is not among them.
	Whole bool
}

// A Tree gives a check the files that a change did not touch. Each call may run
// git, so a check asks only when it is about to report something.
type Tree interface {
	// Paths lists the project's files, without those that git ignores.
	Paths() []string
	// Read returns a file's text as UTF-8, and whether it could be read.
	Read(path string) ([]byte, bool)
}
