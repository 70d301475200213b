package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"gopkg.in/yaml.v3"

	"github.com/dshplugins/dsh-plugins/shared/internal/wire"
)

// A Skill is guidance that the model loads when it needs it. Only the name and
// description are paid for in every conversation.
type Skill struct {
	Name        string // in kebab-case
	Description string
	Content     string // Markdown, without frontmatter
}

// SkillsIn returns a [Features.Skills] that offers each NAME/SKILL.md of files,
// usually an embed.FS, in every directory.
func SkillsIn(files fs.FS) func(context.Context, string) ([]Skill, error) {
	return func(context.Context, string) ([]Skill, error) {
		paths, err := fs.Glob(files, "*/SKILL.md")
		if err != nil {
			return nil, err
		}
		skills := make([]Skill, len(paths))
		for i, path := range paths {
			if skills[i], err = readSkill(files, path); err != nil {
				return nil, fmt.Errorf("skill %s: %w", path, err)
			}
		}
		return skills, nil
	}
}

func readSkill(files fs.FS, path string) (Skill, error) {
	var skill Skill
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return skill, err
	}
	header, body, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n---\n")
	if err := yaml.Unmarshal([]byte(header), &skill); err != nil || skill.Name == "" || skill.Description == "" {
		return skill, errors.Join(errors.New("it needs frontmatter with a name and a description"), err)
	}
	skill.Content = strings.TrimSpace(body)
	return skill, nil
}

// skills lists the skills of a directory without their content, or gives a named one whole.
func (s *server) skills(ctx context.Context, _ *mcp.ServerSession, p *wire.SkillsParams) (*wire.Skills, error) {
	result := &wire.Skills{Skills: []wire.Skill{}}
	features := s.features.Load()
	if p == nil || features == nil || features.Skills == nil {
		return result, nil
	}
	skills, err := features.Skills(ctx, p.Dir)
	for _, skill := range skills {
		if p.Name == "" {
			skill.Content = ""
		}
		if p.Name == "" || p.Name == skill.Name {
			result.Skills = append(result.Skills, wire.Skill(skill))
		}
	}
	return result, err
}
