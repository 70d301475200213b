module github.com/dshplugins/dsh-plugins/agentext

go 1.26.0

require (
	github.com/gobwas/glob v1.1.0
	github.com/rogpeppe/go-internal v1.16.0
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.44.0
	golang.org/x/tools v0.52.0
	gopkg.in/yaml.v3 v3.0.1
	pgregory.net/rapid v1.3.0
)
