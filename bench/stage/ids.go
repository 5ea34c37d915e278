package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"sentbench/datasets/subword"
)

// printIDs prints the ids that a tokenizer.json gives each line of stdin.
func printIDs(ctx context.Context, path string) error {
	tokeniser, err := subword.Read(ctx, path)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for line := range strings.Lines(string(text)) {
		fmt.Fprintln(out, tokeniser.IDs(strings.TrimSuffix(line, "\n")))
	}
	return out.Flush()
}
