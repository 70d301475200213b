package host

import (
	"log"

	"github.com/dshplugins/dsh-plugins/secrets/internal/keeper"
	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// WithKeeper returns p for a process that lives as long as the agent, and there runs a [keeper.Keeper]
// for the hooks. Call stop before the process exits.
func WithKeeper(p plugin.Plugin[vault.Config]) (keeping plugin.Plugin[vault.Config], stop func()) {
	var k *keeper.Keeper
	keeping = p
	keeping.New = func(c vault.Config) (plugin.Features, error) {
		if v, err := vault.Open(c); err == nil && v.UsesHooks() && k == nil { // p.New reports that error
			if k, err = v.Keep(); err != nil {
				log.Printf("secrets: a value that is replaced will not stay redacted: %v", err)
			}
		}
		return p.New(c)
	}
	return keeping, func() {
		if k != nil {
			k.Close()
		}
	}
}
