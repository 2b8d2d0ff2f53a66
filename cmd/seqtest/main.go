// Command seqtest runs, checks and records sequences of browser and HTTP steps.
package main

import (
	"os"

	"github.com/seqtest/seqtest/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
