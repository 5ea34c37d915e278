// Sentbench trains word vectors, builds sentence vectors from them, and scores
// and compares the results. Run "sentbench help" for its commands.
package main

import (
	"os"

	"sentbench/cmd/sentbench/cli"
)

func main() { os.Exit(cli.Main()) }
