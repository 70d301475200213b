module github.com/dshplugins/dsh-plugins/scripts

go 1.26.0

require github.com/coder/websocket v1.8.17
