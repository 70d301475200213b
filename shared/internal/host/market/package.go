package market

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/host"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

const (
	pluginFolder = "plugin"
	peerFile     = "installed.json"
)

// A Package is a plugin as it is about to be installed.
type Package struct {
	core.Program
	// Offers is what the plugin has under the person's config, or else under the defaults.
	// So a hook that the config turns off is there when the person turns it on again.
	Offers   core.Description
	HasTools bool
	// Settings is the person's config, or nil.
	Settings json.RawMessage

	Plugin string // its name in the agent, which is the bundle's
	ID     string // Plugin@MARKETPLACE
	Binary string // within the plugin's folder, with slashes
	Dir    string // the plugin's folder; empty for a bundle, which may be moved

	skills []exchange.Skill
}

// name returns a package that has only its names.
func name(program core.Program) Package {
	p := Package{Program: program, Plugin: host.FileStem(program)}
	p.ID = p.Plugin + "@" + p.marketplace()
	return p
}

// Name returns the name of a plugin's marketplace, under which the agent also keeps its copy.
func Name(program core.Program) string { return name(program).marketplace() }

func (p Package) marketplace() string { return p.Plugin + "-local" }

// Manifest returns the plugin.json that both agents take.
func (p Package) Manifest() []byte {
	return JSON(Object{"name": p.Plugin, "version": host.Semver(p.Program), "description": p.Summary, "author": Object{"name": p.Name}})
}

// pack describes the plugin for the marketplace at dir, or for "" for a bundle, which
// takes nothing from the person's config.
func (m market) pack(ctx context.Context, goos, dir string) (p Package, err error) {
	p = name(m.program)
	p.Binary = host.BinaryPath(m.program, goos)
	var settings host.Settings
	if dir != "" {
		p.Dir = filepath.Join(dir, pluginFolder)
		if settings, err = m.Settings(); err != nil {
			return p, fmt.Errorf("bad config: %w", err)
		}
	}
	plugin, err := m.program.Configure(settings.JSON)
	if err != nil {
		return p, fmt.Errorf("bad config: %s: %w", cmp.Or(settings.Source, "the defaults"), err)
	}
	p.Offers, p.HasTools, p.Settings = plugin.Describe(), len(plugin.Tools()) > 0, settings.JSON
	if preset, err := m.program.Configure(nil); err == nil {
		p.Offers, p.HasTools = widen(p.Offers, preset.Describe()), p.HasTools || len(preset.Tools()) > 0
	}
	if !p.Offers.Revision { // skills that change cannot be copied
		p.skills, err = plugin.Skills(ctx, "")
	}
	for i := 0; i < len(p.skills) && err == nil; i++ {
		if load := p.skills[i].Load; load != nil {
			p.skills[i].Content, err = load()
		}
	}
	return p, err
}

// widen adds to d the hooks that only other has.
func widen(d, other core.Description) core.Description {
	d.Guard, d.Watch, d.Prompt = d.Guard.With(other.Guard), d.Watch.With(other.Watch), cmp.Or(d.Prompt, other.Prompt)
	d.Redact, d.Commands = d.Redact || other.Redact, d.Commands || other.Commands
	d.Events = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Events, other.Events))))
	return d
}

// files returns the whole marketplace, but for the binary.
func (m market) files(p Package) Files {
	files := Files{
		".claude-plugin/marketplace.json": JSON(Object{
			"name": p.marketplace(), "owner": Object{"name": p.Name}, "description": p.Summary,
			"plugins": []Object{{"name": p.Plugin, "source": "./" + pluginFolder}},
		}),
		peerFile: JSON(Peer{
			Name: p.Name, Bundle: p.Bundle, Binary: path.Join(pluginFolder, p.Binary),
			Guard: p.Offers.Guard, FailClosed: p.FailClosed, Redacts: p.Redacts, OnPath: p.OnPath,
		}),
	}
	for _, skill := range p.skills {
		files[path.Join(pluginFolder, "skills", skill.Name, "SKILL.md")] = skillFile(skill)
	}
	for name, data := range m.vendor.Files(p) {
		files[path.Join(pluginFolder, name)] = data
	}
	return files
}

// skillFile returns the SKILL.md of a skill.
func skillFile(skill exchange.Skill) []byte {
	var flags string
	if skill.NotForModel {
		flags += "disable-model-invocation: true\n"
	}
	if skill.NotForUser {
		flags += "user-invocable: false\n"
	}
	// A string in JSON is one in YAML too.
	return fmt.Appendf(nil, "---\nname: %sdescription: %s%s---\n\n%s\n", JSON(skill.Name), JSON(skill.Description), flags, skill.Content)
}
