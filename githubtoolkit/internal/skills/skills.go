// Package skills embeds copies of skills/githubtoolkit, which is the place to edit them.
package skills

import "embed"

//go:generate go run ../../../scripts/cmd/skills githubtoolkit

// Files holds NAME/SKILL.md for each skill.
//
//go:embed */SKILL.md
var Files embed.FS
