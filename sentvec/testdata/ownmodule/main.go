// Command mine is sentbench with one more encoder, built in a module of its own.
package main

import (
	"os"

	"sentbench/cmd/sentbench/cli"
)

func main() { os.Exit(cli.Main()) }
