package difftest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/ir"
)

// scratchModule lies below ours, so that it may import our internal packages.
const scratchModule = "github.com/joingen/joingen/internal/testing/scratch"

// A harness is a way to generate subjects and to call them.
type harness struct {
	generate func(*ir.Program, gen.Options) ([]gen.File, error)
	main     func(name string) string // the statements that run a subject
	imports  []string                 // that those need, beside os
}

// scripts runs whole programs, as joingen run does.
var scripts = harness{generate: gen.Script, main: func(name string) string {
	return "os.Exit(" + name + ".Main(os.Args[2:], os.Stdout, os.Stderr))"
}}

// build compiles subjects into one executable in dir, which runs the subject
// that its first argument names. Those that cannot be built are left out of it.
func (h harness) build(dir string, subjects []*subject) (executable string, refused map[*subject]error, err error) {
	files, err := moduleFiles()
	if err != nil {
		return "", nil, err
	}
	refused = map[*subject]error{}
	for _, s := range subjects {
		if err := h.addFiles(s, files); err != nil {
			refused[s] = err
		}
	}
	executable = filepath.Join(dir, "programs.exe")
	for {
		files["main.go"] = h.mainSource(subjects, refused)
		if err := writeFiles(dir, files); err != nil {
			return "", nil, err
		}
		cmd := exec.Command("go", buildArguments(executable)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=mod", "GOPROXY=off")
		said, err := cmd.CombinedOutput()
		if err == nil {
			return executable, refused, nil
		}
		before := len(refused)
		for _, s := range subjects {
			if _, errors, found := strings.Cut(string(said), "# "+scratchModule+"/"+s.name+"\n"); found {
				errors, _, _ = strings.Cut(errors, "\n# ")
				refused[s] = fmt.Errorf("the generated code does not compile:\n%s", errors)
			}
		}
		if len(refused) == before {
			return "", nil, fmt.Errorf("go build: %w\n%s", err, said)
		}
	}
}

// buildArguments trims paths so that the build cache serves the next temporary folder too.
func buildArguments(executable string) []string {
	args := []string{"build", "-o", executable, "-trimpath", "-gcflags=all=-dwarf=false", "-ldflags=-w"}
	if !*optimize {
		args = append(args, "-gcflags="+scratchModule+"/...=-dwarf=false -N -l")
	}
	return append(args, strings.Fields(*goFlags)...)
}

// moduleFiles makes a module that takes joingen from this checkout.
func moduleFiles() (map[string]string, error) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		return nil, err
	}
	own, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return nil, err
	}
	header, requirements, _ := strings.Cut(string(own), "\n")
	path := strings.Fields(header)[1]
	return map[string]string{
		"go.mod": fmt.Sprintf("module %s\n%s\nrequire %s v0.0.0\n\nreplace %[3]s => %q\n", scratchModule, requirements, path, root),
		"go.sum": string(sums),
	}, nil
}

func (h harness) addFiles(s *subject, files map[string]string) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the generator panicked: %v", problem)
		}
	}()
	generated, err := h.generate(s.program, gen.Options{Package: s.name})
	for _, f := range generated {
		files[filepath.Join(s.name, f.Name)] = string(f.Data)
	}
	return err
}

func (h harness) mainSource(subjects []*subject, refused map[*subject]error) string {
	var imports, cases strings.Builder
	for _, s := range subjects {
		if refused[s] == nil {
			fmt.Fprintf(&imports, "import %q\n", scratchModule+"/"+s.name)
			fmt.Fprintf(&cases, "case %q: %s\n", s.name, h.main(s.name))
		}
	}
	for _, path := range h.imports {
		if cases.Len() > 0 {
			fmt.Fprintf(&imports, "import %q\n", path)
		}
	}
	return fmt.Sprintf("package main\nimport \"os\"\n%s\nfunc main() {\nswitch os.Args[1] {\n%s}\nos.Exit(2)\n}\n", &imports, &cases)
}
