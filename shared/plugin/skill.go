package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dshplugins/dsh-plugins/shared/internal/wire"
)

// A Skill is guidance that the model loads when it needs it. Only the name and
// description are paid for in every conversation.
type Skill struct {
	Name        string // in kebab-case
	Description string
	Content     string // Markdown, without frontmatter

	// The rest is optional, and mostly for skills that are files on disk.

	Load        func() (string, error) // gives the content on demand, in place of Content
	WhenToUse   string
	Metadata    map[string]any
	NotForModel bool   // only the person may invoke it
	NotForUser  bool   // only the model may
	Path        string // its file
	Folder      string // where its resources are
	Source      string // DSH's label for its origin; default "bundled"
	Rank        int    // of two skills with one name the lower wins; default 600, after the person's own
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
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return Skill{}, err
	}
	var front struct{ Name, Description string }
	header, body, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n---\n")
	if err := yaml.Unmarshal([]byte(header), &front); err != nil || front.Name == "" || front.Description == "" {
		return Skill{}, errors.Join(errors.New("it needs frontmatter with a name and a description"), err)
	}
	return Skill{Name: front.Name, Description: front.Description, Content: strings.TrimSpace(body)}, nil
}

// skills lists the skills of a directory without their content, or gives a named one whole.
func (s *server) skills(ctx context.Context, p *wire.DirParams) (*wire.Skills, error) {
	list := s.features.Load().Skills
	if list == nil {
		return nil, lacks("skills")
	}
	skills, err := list(ctx, p.Dir)
	if err != nil {
		return nil, err
	}
	result := &wire.Skills{Skills: []wire.Skill{}}
	for _, skill := range skills {
		entry := wire.Skill{
			Name: skill.Name, Description: skill.Description, WhenToUse: skill.WhenToUse, Metadata: skill.Metadata,
			NotForModel: skill.NotForModel, NotForUser: skill.NotForUser,
			Path: skill.Path, Folder: skill.Folder, Source: skill.Source, Rank: skill.Rank,
		}
		if p.Name == skill.Name {
			if entry.Content = skill.Content; skill.Load != nil {
				entry.Content, err = skill.Load()
			}
			return &wire.Skills{Skills: []wire.Skill{entry}}, err
		}
		if p.Name == "" {
			result.Skills = append(result.Skills, entry)
		}
	}
	return result, nil
}

func (s *server) revision(ctx context.Context, p *wire.DirParams) (*wire.Text, error) {
	revision := s.features.Load().Revision
	if revision == nil {
		return nil, lacks("revision")
	}
	text, err := revision(ctx, p.Dir)
	return &wire.Text{Text: text}, err
}
