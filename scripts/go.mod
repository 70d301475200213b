module github.com/dshplugins/dsh-plugins/scripts

go 1.26.0
