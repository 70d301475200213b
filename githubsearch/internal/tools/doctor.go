package tools

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func (t *tools) doctor(ctx context.Context, _ string) []plugin.Diagnosis {
	return []plugin.Diagnosis{t.diagnoseToken(), t.diagnoseAPI(ctx)}
}

func (t *tools) diagnoseToken() plugin.Diagnosis {
	source := "$" + t.config.TokenEnv
	if strings.TrimSpace(t.config.Token) != "" {
		source = "the config"
	}
	switch {
	case t.config.token() == "":
		return plugin.Diagnosis{Tone: plugin.Good, Text: "anonymous, so code search is off; for a token, set tokenEnv's variable (" + t.config.TokenEnv + ") in the environment or in DSH's own .env"}
	case t.base.Scheme == "http":
		return plugin.Diagnosis{Tone: plugin.Warning, Text: "the token from " + source + " is sent unencrypted; use an https baseUrl"}
	}
	return plugin.Diagnosis{Tone: plugin.Good, Text: "token from " + source}
}

// diagnoseAPI asks for the rate limit, which costs none of it.
func (t *tools) diagnoseAPI(ctx context.Context) plugin.Diagnosis {
	limits, _, err := t.client.Session().RateLimit.Get(ctx)
	if err == nil && limits.GetCore() == nil {
		err = api.ErrMisshapen()
	}
	switch {
	case err == nil:
		return plugin.Diagnosis{Tone: plugin.Good, Text: fmt.Sprintf("%s answers; %d of %d requests left this hour", t.base, limits.Core.Remaining, limits.Core.Limit)}
	case api.Classify(err).Code == api.NotFound && api.Classify(err).Status == http.StatusNotFound:
		return plugin.Diagnosis{Tone: plugin.Warning, Text: fmt.Sprintf("%s answers but reports no rate limit; on GitHub Enterprise Server that is normal, otherwise check baseUrl", t.base)}
	}
	return plugin.Diagnosis{Tone: plugin.Bad, Text: t.client.Scrub(api.Classify(err).Error())}
}
