package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"gopkg.in/yaml.v3"

	"github.com/dshplugins/dsh-plugins/shared/config"
)

// Settings is a plugin's config, not yet validated, and where it came from.
type Settings struct {
	JSON     json.RawMessage
	Source   string // a file, or "" for the defaults
	Disabled bool   // the row is switched off in DSH
}

// Settings returns the config that DSH gives a row: the home's patch file comes
// after the profile's, and a later config replaces an earlier one whole.
func (p Profile) Settings(row, bundle string) (Settings, error) {
	var settings Settings
	for _, dir := range []string{p.Dir(), p.Home} {
		path := filepath.Join(dir, "cordis.patch.yml")
		root, err := parse(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return settings, err
		}
		if err := settings.patch(root, path, row, bundle); err != nil {
			return settings, err
		}
	}
	return settings, nil
}

// ReadSettings reads a YAML file of a plugin's keys.
func ReadSettings(path string) (Settings, error) {
	root, err := parse(path)
	if err != nil || root == nil {
		return Settings{Source: path}, err
	}
	if root.Kind != yaml.MappingNode {
		return Settings{}, fmt.Errorf("%s: expected \"key: value\" lines, as they stand under \"config:\" in a DSH profile", path)
	}
	data, err := toJSON(root, path)
	return Settings{JSON: data, Source: path}, err
}

func parse(path string) (*yaml.Node, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, err := config.ParseYAML(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return root, nil
}

func (s *Settings) patch(list *yaml.Node, path, row, bundle string) error {
	if list == nil || list.IsZero() {
		return nil
	}
	var entries []struct {
		ID, Name                 string
		Config, Insert, Disabled yaml.Node
	}
	if list.Decode(&entries) != nil {
		return fmt.Errorf("%s: line %d: expected a list of rows, each starting with \"- id:\"", path, list.Line)
	}
	for _, entry := range entries {
		if err := s.patch(&entry.Insert, path, row, bundle); err != nil {
			return err
		}
		if entry.ID != row || !entry.Insert.IsZero() || entry.Name != "" && entry.Name != bundle {
			continue
		}
		if !entry.Disabled.IsZero() {
			s.Disabled = entry.Disabled.Value == "true"
		}
		if !entry.Config.IsZero() {
			data, err := toJSON(&entry.Config, path)
			if err != nil {
				return err
			}
			s.JSON, s.Source = data, path
		}
	}
	return nil
}

func toJSON(node *yaml.Node, path string) (json.RawMessage, error) {
	if err := evaluate(node); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("%s: line %d: the config holds a key or value that is not plain data; put it in quotes", path, node.Line)
	}
	return data, nil
}

// evaluate replaces the one form of DSH's !!js tag that can be read without JavaScript.
func evaluate(node *yaml.Node) error {
	if node.Tag == "!!js" {
		name := regexp.MustCompile(`^\s*process\.env\.(\w+)\s*$`).FindStringSubmatch(node.Value)
		if name == nil {
			return fmt.Errorf("line %d: only DSH can evaluate this !!js expression; write the value out, or pass --config FILE", node.Line)
		}
		*node = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		if value, ok := os.LookupEnv(name[1]); ok {
			node.SetString(value)
		}
	}
	for _, child := range node.Content {
		if err := evaluate(child); err != nil {
			return err
		}
	}
	return nil
}
