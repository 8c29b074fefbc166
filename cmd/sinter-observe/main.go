// Command sinter-observe plans or audits the hosts of a stream, and changes nothing.
package main

import (
	"os"

	"github.com/sinter/sinter/pkg/observe"
)

func main() {
	os.Exit(observe.Main(os.Args[1:]))
}
