//go:build joingenprofile

package script

import (
	"os"
	"runtime/pprof"
)

// startProfile writes a CPU profile to the file that JOINGEN_CPUPROFILE names.
// A build tag keeps the profiler out of ordinary executables.
func startProfile() (stop func()) {
	path := os.Getenv("JOINGEN_CPUPROFILE")
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		say(os.Stderr, "JOINGEN_CPUPROFILE: %v\n", err)
		os.Exit(exitFailure)
	}
	return func() {
		pprof.StopCPUProfile()
		if err := file.Close(); err != nil {
			say(os.Stderr, "JOINGEN_CPUPROFILE: %v\n", err)
		}
	}
}
