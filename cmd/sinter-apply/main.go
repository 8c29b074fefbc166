// Command sinter-apply changes the hosts of a stream.
package main

import (
	"os"

	"github.com/sinter/sinter/pkg/apply"
)

func main() {
	os.Exit(apply.Main(os.Args[1:]))
}
