module github.com/dshplugins/dsh-plugins/secrets

go 1.26.0

require (
	github.com/gofrs/flock v0.13.2 // indirect
	github.com/joho/godotenv v1.5.1 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/term v0.48.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	golang.org/x/tools v0.52.0 // indirect
	mvdan.cc/sh/v3 v3.14.1
	pgregory.net/rapid v1.3.0 // indirect
)
