//go:build unix

package main

import (
	"io/fs"
	"os"
	"syscall"
)

// execute replaces this process, so that signals, the exit status and the
// resources used are the program's own.
func execute(path string, args []string) error {
	err := syscall.Exec(path, append([]string{"joingen run"}, args...), os.Environ())
	return &fs.PathError{Op: "exec", Path: path, Err: err}
}
