package wordvec_test

import (
	"context"
	"fmt"
	"log"

	"sentbench/wordvec"
)

func ExampleLoad() {
	v, err := wordvec.Load(context.Background(), "testdata/royal.txt", wordvec.LoadOptions{Keep: []string{"Queen", "emu"}})
	if err != nil {
		log.Fatal(err)
	}
	row, _ := v.Lookup("Queen")
	fmt.Println(v.Words, "of", v.Size(), "words:", v.Input.Row(int(row)))
	// Output: [queen] of 5 words: [0 1 1]
}
