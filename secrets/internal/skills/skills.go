// Package skills embeds copies of skills/secrets, which is the place to edit them.
package skills

import "embed"

//go:generate go run ../../../scripts/cmd/skills secrets

// Files holds NAME/SKILL.md for each skill.
//
//go:embed */SKILL.md
var Files embed.FS
