// Package rules decides which rules each conversation is sent, and when.
package rules

import (
	"cmp"
	"slices"

	"github.com/dshplugins/dsh-plugins/agentext/internal/catalog"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/state"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Tracker remembers what each conversation has been sent. A subagent is a
// conversation of its own. It is safe for concurrent use.
type Tracker struct {
	cache    *catalog.Cache
	maxBytes int
	// A state that is damaged or cannot be saved costs only a rule sent twice, so work goes on.
	store *state.Store[conversation]
}

type conversation struct {
	Fired map[string]firing // by rule key
	Dir   string            `json:",omitempty"` // the folder of the last step; empty until it first moves
}

// A firing records that a rule applies to a conversation.
type firing struct {
	Cause   toolcall.Path // the file that it matched
	Visible bool          // the model has the text, or its path
	Sum     uint64        // of that text
	Held    bool          // a write has been turned down for it
	HeldIn  string        // the step of that write, if known
	Offered bool          // that denial had the text, but the model may not have been shown it
}

// A match is a rule that the next step should send.
type match struct {
	*catalog.Rule
	cause       toolcall.Path
	specificity int
}

// New returns a tracker that sends up to maxBytes a step. folder is that of its [state.Store].
func New(cache *catalog.Cache, maxBytes int, folder string) *Tracker {
	return &Tracker{cache: cache, maxBytes: maxBytes, store: &state.Store[conversation]{Folder: folder}}
}

// Step returns the text to put before the model now, or "". What it returns counts as
// sent. paths are the files read or written since the last step, absolute or from dir.
func (t *Tracker) Step(session, dir string, paths ...string) string {
	touched := locate(dir, paths)
	for _, path := range touched {
		t.cache.Touched(path)
	}
	held := t.store.Lock(session)
	defer held.Unlock()
	c := held.Value
	if c.confirm(touched) {
		_ = held.Save()
	}
	known := t.cache.Recent(dir, touched...)
	due, relevant := c.due(known, touched)
	if catalog.Changed(relevant) {
		known = t.cache.Fresh(dir)
		due, _ = c.due(known, touched)
	}
	if len(due) == 0 {
		return ""
	}
	text := c.send(due, dir, t.maxBytes)
	_ = held.Save()
	return text
}

func locate(dir string, paths []string) (located []toolcall.Path) {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if found, err := toolcall.Locate(dir, path); err == nil {
			located = append(located, found)
		}
	}
	return located
}

// send returns the text for the rules, and records what it holds.
func (c *conversation) send(due []match, dir string, maxBytes int) string {
	slices.SortStableFunc(due, func(a, b match) int { return cmp.Compare(b.specificity, a.specificity) })
	text, told := render(due, dir, maxBytes)
	if c.Fired == nil {
		c.Fired = map[string]firing{}
	}
	for _, m := range due {
		c.Fired[m.Key] = firing{Cause: m.cause, Visible: told[m.Key], Sum: m.Sum}
	}
	return text
}

// due returns the rules to send, and all whose edit would alter that.
func (c *conversation) due(known *catalog.Catalog, paths []toolcall.Path) (due []match, relevant []*catalog.Rule) {
	var targets []catalog.Target
	for _, path := range paths {
		targets = append(targets, known.Target(path))
	}
	for _, rule := range known.Rules {
		before, fired := c.Fired[rule.Key]
		if before.Visible && before.Sum == rule.Sum {
			relevant = append(relevant, rule)
			continue
		}
		m, applies := match{Rule: rule, cause: before.Cause}, false
		if fired {
			m.specificity, applies = rule.Match(known.Target(before.Cause))
		}
		for i, target := range targets {
			if score, ok := rule.Match(target); ok && (!applies || score > m.specificity) {
				m.cause, m.specificity, applies = paths[i], score, true
			}
		}
		if applies || rule.Always {
			due, relevant = append(due, m), append(relevant, rule)
		}
	}
	return due, relevant
}

// Lull returns nil while some rule could still be sent to the conversation.
func (t *Tracker) Lull(session, dir string) *plugin.Lull {
	held := t.store.Lock(session)
	defer held.Unlock()
	known := t.cache.Recent(dir)
	if slices.ContainsFunc(known.Rules, func(rule *catalog.Rule) bool {
		sent := held.Value.Fired[rule.Key]
		return (rule.Always || len(rule.Patterns) > 0) && (!sent.Visible || sent.Sum != rule.Sum)
	}) {
		return nil
	}
	return t.cache.Lull(known)
}

// Moved records dir as the folder of a conversation that started in start, and returns the one before.
func (t *Tracker) Moved(session, start, dir string) (before string) {
	held := t.store.Lock(session)
	defer held.Unlock()
	if before = cmp.Or(held.Value.Dir, start); before != dir {
		held.Value.Dir = dir
		_ = held.Save()
	}
	return before
}

// Compacted records that the conversation's history was summarised, so that its
// next step sends its rules again.
func (t *Tracker) Compacted(session string) {
	held := t.store.Lock(session)
	defer held.Unlock()
	for key, f := range held.Value.Fired {
		held.Value.Fired[key] = firing{Cause: f.Cause}
	}
	_ = held.Save()
}

// Ended forgets the conversation.
func (t *Tracker) Ended(session string) { t.store.Drop(session) }
