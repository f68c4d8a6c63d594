//go:build !unix

package main

import (
	"errors"
	"os"
	"os/exec"
)

// execute runs the program as a child, which shares the console and so hears
// interrupts itself.
func execute(path string, args []string) error {
	child := exec.Command(path, args...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := child.Run()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return exitStatus(exit.ExitCode())
	}
	return err
}
