package driver

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/joingen/joingen/internal/atomicfile"
	"github.com/joingen/joingen/internal/cache"
)

// builder builds programs with one joingen.
type builder struct {
	*Bench
	command string
	flags   []string
	digest  cache.Digest
	warm    bool
}

func (b *Bench) newBuilder(command string, flags ...string) (*builder, error) {
	digest, err := cache.SumFile(command)
	return &builder{Bench: b, command: command, flags: flags, digest: digest}, err
}

// build returns a program's executable and what generating and building it
// took, both from an earlier invocation if there was one with the same joingen.
func (b *builder) build(program source) (executable string, took Usage, err error) {
	key := cache.Key(b.digest.String(), fmt.Sprint(b.flags), program.String(), os.Getenv("JOINGEN_BUILD_TAGS"), os.Getenv("JOINGEN_BUILD_FLAGS"))
	stem := filepath.Join(b.WorkDir, key.String())
	executable = stem + ".exe"
	if saved, err := os.ReadFile(stem + ".json"); err == nil && json.Unmarshal(saved, &took) == nil {
		if _, err := os.Stat(executable); err == nil {
			return executable, took, nil
		}
	}
	if !b.warm {
		// The standard library and the runtime are built once for all programs.
		if _, err := b.compile(source{"(relation r ())"}, filepath.Join(b.scratch, "warm.exe")); err != nil {
			return "", Usage{}, err
		}
		b.warm = true
	}
	if took, err = b.compile(program, executable); err != nil {
		return "", Usage{}, err
	}
	saved, err := json.Marshal(took)
	if err != nil {
		return "", Usage{}, err
	}
	return executable, took, atomicfile.Write(stem+".json", saved, 0o666)
}

// compile gives the program a fresh file name. The name is part of the
// generated code, so neither joingen's cache nor Go's can have the result.
func (b *builder) compile(program source, executable string) (Usage, error) {
	path, err := b.write(program)
	if err != nil {
		return Usage{}, err
	}
	j := b.job(append([]string{b.command, "build", "-o", executable, path}, b.flags...)...)
	j.Env = []string{"JOINGEN_CACHE=" + b.scratch}
	return j.measure()
}

func (b *Bench) write(program source) (string, error) {
	path := filepath.Join(b.scratch, fmt.Sprintf("%016x.egg", rand.Uint64()))
	return path, os.WriteFile(path, []byte(program.String()), 0o666)
}
