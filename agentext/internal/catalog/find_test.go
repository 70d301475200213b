package catalog

import (
	"cmp"
	"slices"
)

// Command returns the command of that name, or nil.
func (c *Catalog) Command(name string) *Command { return find(c.Commands, name) }

// Skill returns the skill of that name, or nil.
func (c *Catalog) Skill(name string) *Skill { return find(c.Skills, name) }

func find[D definition](sorted []D, key string) (found D) {
	if i, ok := slices.BinarySearchFunc(sorted, key, func(d D, key string) int { return cmp.Compare(d.key(), key) }); ok {
		return sorted[i]
	}
	return found
}
