// Sweep encodes a file's lines with input-trans and output-trans at each λ of
// the transfer study, with no classifier after it. bench/encoders.py also builds
// this file against the first release, so it uses only what that has.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"sentbench/sentvec"
	"sentbench/wordvec"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: sweep VECTORS TEXTS")
	}
	if err := sweep(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

// sweep prints, for each encoder, the sum of the magnitudes of all its values.
func sweep(ctx context.Context, vectorsPath, textsPath string) error {
	vectors, errVectors := wordvec.Load(ctx, vectorsPath, wordvec.LoadOptions{})
	lines, errLines := os.ReadFile(textsPath)
	if err := errors.Join(errVectors, errLines); err != nil {
		return err
	}
	texts, err := vectors.Tokeniser.Texts(ctx, strings.Split(strings.TrimSpace(string(lines)), "\n"))
	if err != nil {
		return err
	}
	bags, err := sentvec.NewBags(ctx, texts, vectors)
	if err != nil {
		return err
	}
	for _, name := range []string{"input-trans", "output-trans"} {
		var methods []*sentvec.Method
		for _, lambda := range []string{"0.01", "0.1", "1", "10"} {
			method, err := sentvec.Parse(name, sentvec.Settings{"lambda": lambda})
			if err != nil {
				return err
			}
			methods = append(methods, method)
		}
		embeddings, err := sentvec.Embed(ctx, methods, sentvec.Source{Vectors: vectors, Seed: 1}, bags, nil)
		if err != nil {
			return err
		}
		sum := 0.0
		for _, embedding := range embeddings {
			for _, x := range embedding.Vectors.Data {
				sum += math.Abs(float64(x))
			}
		}
		fmt.Printf("sum %.6g ", sum)
	}
	return nil
}
