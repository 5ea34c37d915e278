package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

const repository = "../.."

// TestMain puts the test binary on the PATH as sentbench.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sentbench": main})
}

// TestScripts runs testdata/script/*.txtar. Each starts offline, with an empty
// cache, no mirror, and a copy of examples/. Beyond testscript's own it has:
//
//	status N PROGRAM ARGS...   like exec, but the exit code must be N
//	latin1 FROM TO             copies a UTF-8 file into ISO 8859-1
//	encode NAME FROM TO        saves a UTF-8 file again in the named encoding
//	models FILE                writes m2v/ and ft.bin, small models of the file's words
//	[mirror]                   true if there is real data; `env SENTBENCH_MIRROR=$MIRROR` uses it
//	$REPOSITORY                the root of the checkout
func TestScripts(t *testing.T) {
	mirror := os.Getenv("SENTBENCH_MIRROR")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolated(filepath.Join(env.WorkDir, ".cache"))...)
			for name, path := range map[string]string{"MIRROR": mirror, "REPOSITORY": repository} {
				absolute, err := filepath.Abs(path)
				if err != nil {
					return err
				}
				env.Setenv(name, absolute)
			}
			return copyExamples(env.WorkDir)
		},
		Condition: func(name string) (bool, error) {
			if name != "mirror" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return mirror != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"encode": encode, "status": status, "latin1": latin1, "models": writeModels},
	})
}

// isolated is the environment that keeps sentbench from the network and the user's data.
func isolated(cache string) []string {
	return []string{"SENTBENCH_OFFLINE=1", "SENTBENCH_MIRROR=", "SENTBENCH_CACHE=" + cache}
}

func copyExamples(dir string) error {
	return os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(repository, "examples")))
}

func latin1(ts *testscript.TestScript, _ bool, args []string) {
	encoded, err := charmap.ISO8859_1.NewEncoder().String(ts.ReadFile(args[0]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(encoded), 0o666))
}

func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func encode(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: encode NAME FROM TO")
	}
	encoding, err := htmlindex.Get(args[0])
	ts.Check(err)
	text, err := encoding.NewEncoder().String(ts.ReadFile(args[1]))
	ts.Check(err)
	target := ts.MkAbs(args[2])
	ts.Check(os.MkdirAll(filepath.Dir(target), 0o777))
	ts.Check(os.WriteFile(target, []byte(text), 0o666))
}
