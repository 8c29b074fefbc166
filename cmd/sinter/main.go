// Command sinter brings Linux hosts to the state that a recipe describes.
package main

import (
	"os"

	"github.com/sinter/sinter/pkg/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
