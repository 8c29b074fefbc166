// Command sinter-resolve turns a recipe and its targets into a stream.
package main

import (
	"os"

	"github.com/sinter/sinter/pkg/resolve"
)

func main() {
	os.Exit(resolve.Main(os.Args[1:]))
}
