// Command sinter-render prints the report of a stream and exits with its code.
package main

import (
	"os"

	"github.com/sinter/sinter/pkg/render"
)

func main() {
	os.Exit(render.Main(os.Args[1:]))
}
