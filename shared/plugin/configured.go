package plugin

import (
	"context"
	"fmt"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
)

// configured implements [core.Plugin], which documents its methods.
type configured struct{ features Features }

func (c configured) Tools() (tools []core.Tool) {
	for _, tool := range c.features.Tools {
		tools = append(tools, tool.definition())
	}
	return tools
}

func (c configured) Describe() core.Description {
	f := c.features
	d := core.Description{
		Prompt: f.Prompt, Env: f.Env, Redact: f.Redact != nil,
		Skills: f.Skills != nil, Commands: f.SlashCommands != nil, Revision: f.Revision != nil,
	}
	for _, route := range f.Routes {
		d.Routes = append(d.Routes, route.name)
	}
	if f.Guard != nil {
		d.Guard = core.NewCoverage(f.Guard.Tools, f.Guard.Kinds, f.Guard.Words)
		d.Advisory = f.Guard.Advisory
	}
	if f.Watch == nil {
		return d
	}
	d.Watch = core.NewCoverage(nil, f.Watch.Kinds, nil)
	if f.Watch.Step != nil {
		d.Events = append(d.Events, "step")
	}
	if f.Watch.TurnEnd != nil {
		d.Events = append(d.Events, "turnEnd")
	}
	if f.Watch.End != nil {
		d.Events = append(d.Events, "end")
	}
	return d
}

func (c configured) Skills(ctx context.Context, dir string) ([]Skill, error) {
	return callIfSet(ctx, c.features.Skills, dir)
}

func (c configured) SlashCommands(ctx context.Context, dir string) ([]SlashCommand, error) {
	return callIfSet(ctx, c.features.SlashCommands, dir)
}

func (c configured) Revision(ctx context.Context, dir string) (string, error) {
	return callIfSet(ctx, c.features.Revision, dir)
}

func (c configured) Start(ctx context.Context) {
	if c.features.Start != nil {
		c.features.Start(ctx)
	}
}

func (c configured) Doctor(ctx context.Context, dir string) []Diagnosis {
	if c.features.Doctor == nil {
		return nil
	}
	return c.features.Doctor(ctx, dir)
}

func callIfSet[T any](ctx context.Context, feature func(context.Context, string) (T, error), dir string) (result T, err error) {
	if feature == nil {
		return result, nil
	}
	return feature(ctx, dir)
}

func lacks(feature string) error { return fmt.Errorf("this plugin has no %s", feature) }
