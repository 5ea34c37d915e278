package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAShellGetsTheWordsUnchanged(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	words := []string{"sif+pcr", "", "two words", "it's", `"$HOME" \`, "`echo`", "*", "~", "#", "a;b", "line\n", "é"}
	output, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s|' `+Join(words...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(output), "|"), "|"); err != nil || !slices.Equal(got, words) {
		t.Errorf("got %q, %v", got, err)
	}
	if got := Join("run", "--out", "a/b.txt"); got != "run --out a/b.txt" {
		t.Errorf("plain words give %s", got)
	}
}
