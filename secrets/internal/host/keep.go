package host

import (
	"context"
	"log"

	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
)

// keep remembers replaced values until ctx ends, for an agent whose hooks are too short-lived to do so.
func (h *host) keep(ctx context.Context) {
	if !h.vault.Agent().HookProcesses {
		return
	}
	v, _ := vault.Open(h.config) // a keeper needs a vault of its own; this config has opened one already
	keeper, err := v.Keep()
	if err != nil {
		log.Printf("secrets: a value that is replaced will not stay redacted: %v", err)
		return
	}
	<-ctx.Done()
	keeper.Close()
}
