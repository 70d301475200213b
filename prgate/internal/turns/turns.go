// Package turns keeps what the audit knows of each conversation.
package turns

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/shared/state"
)

// A Tree is a work tree in which the turn has run something.
type Tree struct {
	Snapshot *audit.Snapshot   // nil if it could not be taken
	Approved map[string]bool   // files that the person let a command change, which it may do late
	Filled   map[string]string // the stamps of files that the person filled in through a form
	Found    map[string]string // the problems recorded, by path
	Left     map[string]bool   // the files, as branch:path, that were reported on branches which the turn left
}

// An Undo is how a reported file was before.
type Undo struct {
	Was     audit.Version
	Stamp   string // of the file as reported; if it differs now, someone has changed the file since
	Ignored bool   `json:",omitempty"` // by git
	Kept    string `json:",omitempty"` // the copy of the file as reported, once an undo is under way
}

// Notes are what is stored of one conversation.
type Notes struct {
	Saved   bool // always true on disk, so that an emptied file is noticed
	Turn    int
	Trees   map[string]*Tree  // by root
	Told    bool              // the model has had this turn's one message
	Pending []string          // messages that could not be delivered yet
	Undo    map[string]Undo   // by absolute path
	Warned  bool              // that the audit cannot run
	Shells  map[string]string // where each lasting shell is, if it has moved
	Stashes []string          `json:",omitempty"` // those that the agent made or applied
	Active  time.Time         `json:"-"`          // when a command last started or ended; stored as the time of activeFile
}

// activeFile lets each command note its time without writing all the notes again.
const activeFile = "active"

// Validate refuses notes that Save cannot have written.
func (n *Notes) Validate() error {
	incomplete := !n.Saved
	for root, tree := range n.Trees {
		if tree == nil || tree.Approved == nil || tree.Filled == nil || tree.Snapshot != nil && (tree.Snapshot.Root != root || tree.Snapshot.Files == nil) {
			incomplete = true
		}
	}
	if incomplete {
		return errors.New("parts of it are missing")
	}
	return nil
}

// A Store holds the conversations.
type Store struct{ notes *state.Store[Notes] }

// NewStore returns the store in the user's cache folder.
func NewStore() Store { return Store{&state.Store[Notes]{Folder: "dsh-pr-gate/turns"}} }

// State is one conversation's notes, for the caller alone until [State.Unlock].
type State struct {
	*Notes
	held *state.Locked[Notes]
}

// Lock returns a conversation's state. One that was damaged holds only a message for the model.
func (s Store) Lock(conversation string) *State {
	held := s.notes.Lock(conversation)
	current := &State{held.Value, held}
	if held.Damage != nil {
		current.Pending = []string{fmt.Sprintf("prgate audit: the note of how a turn began is damaged (%v), so what commands changed before now was not checked."+
			" Tell the person, who can see what is open with /gate.", held.Damage)}
		current.Save()
	}
	if info, err := os.Stat(current.file(activeFile)); err == nil && info.ModTime().After(current.Active) {
		current.Active = info.ModTime()
	}
	return current
}

// Drop forgets a conversation.
func (s Store) Drop(conversation string) {
	s.notes.Drop(conversation)
	removeOldRescues()
}

// Unlock lets the next caller have the state.
func (s *State) Unlock() { s.held.Unlock() }

// file returns the path of a file beside the notes, or "" if there can be none.
func (s *State) file(name string) string {
	if s.held.Dir() == "" {
		return ""
	}
	return filepath.Join(s.held.Dir(), name)
}

// Touch notes that a command has started or ended.
func (s *State) Touch() {
	s.Active = time.Now()
	_ = os.WriteFile(s.file(activeFile), nil, 0o600) // Save reports a folder that cannot be written
	_ = os.Chtimes(s.file(activeFile), s.Active, s.Active)
}

// Save writes the notes. If it cannot, the audit goes on from memory.
func (s *State) Save() {
	s.dropCopies()
	s.Saved = true
	if err := s.held.Save(); err != nil {
		log.Printf("prgate: the audit's state would not survive a restart: %v", err)
	}
}
