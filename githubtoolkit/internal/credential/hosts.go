package credential

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/api"
)

// Host returns the GitHub of that name, or Home for an empty one. Only hosts that
// the person has named are ever contacted: that of apiBaseURL, github.com, GH_HOST
// and those that gh is logged in to. With anyPort, as for an SSH address, ports
// are not compared.
func (c Chain) Host(name string, anyPort bool) (api.Host, error) {
	name = strings.TrimSuffix(strings.ToLower(name), ":443")
	if name == "www."+api.Public || name == "ssh."+api.Public {
		name = api.Public
	}
	is := func(address string) bool {
		u, err := url.Parse(address)
		return err == nil && (u.Host == name || anyPort && u.Hostname() == name)
	}
	if name == "" || is("//"+c.Home.Name) || is(c.Home.API) || is(c.Home.Web) {
		return c.Home, nil
	}
	for _, known := range append(c.GhHosts(), api.Public, c.Config.Getenv("GH_HOST")) {
		if host := api.NewHost(known); is(host.Web) {
			return host, nil
		}
	}
	return api.Host{}, fmt.Errorf("%.100q is not a known GitHub host; if it is one, the person can set apiBaseURL or GH_HOST to it, or log in to it with gh", name)
}
