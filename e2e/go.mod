module github.com/sinter/sinter/e2e

go 1.26.0

require (
	github.com/creack/pty v1.1.24
	github.com/google/jsonschema-go v0.4.3
	github.com/rogpeppe/go-internal v1.16.0
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
	github.com/sinter/sinter v0.0.0
	golang.org/x/sys v0.51.0
	pgregory.net/rapid v1.3.0
)

require (
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/sinter/sinter => ../
