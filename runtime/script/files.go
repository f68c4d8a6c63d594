package script

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
)

// factPath resolves a path of an input or output command.
func (r *runner) factPath(path string) string {
	if r.args.factDirectory == "" || filepath.IsAbs(path) {
		return path
	}
	return strings.TrimSuffix(r.args.factDirectory, string(filepath.Separator)) + string(filepath.Separator) + path
}

// printTo sends what -stable leaves out to a file or, if path is empty, to standard output.
func (r *runner) printTo(path string, write func(*bufio.Writer) error) error {
	switch {
	case path != "":
		return r.writeFile(path, os.O_TRUNC, write)
	case r.args.stable:
		return nil
	}
	return write(r.out)
}

// writeFile writes a file that the script names. mode is os.O_APPEND or os.O_TRUNC.
func (r *runner) writeFile(path string, mode int, write func(*bufio.Writer) error) error {
	if r.scratch != "" {
		if r.redirected[path] == "" {
			r.redirected[path] = filepath.Join(r.scratch, strconv.Itoa(len(r.redirected)))
		}
		path = r.redirected[path]
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, reason(err))
	}
	w := bufio.NewWriterSize(file, outputBuffer)
	return firstError(write(w), w.Flush(), file.Close())
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// reason strips the operation and path from a system error.
func reason(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	if linkErr := (*os.LinkError)(nil); errors.As(err, &linkErr) {
		return linkErr.Err
	}
	return err
}

// replaceFile writes beside path and then renames, so that a kill or a full
// disk leaves the old file whole. A device or a pipe is written in place.
func replaceFile(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return firstError(write(file), file.Close())
	}
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err = firstError(write(file), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // err says more than this could
	}
	return err
}

// createBeside is os.CreateTemp with the permissions of an ordinary new file.
func createBeside(path string) (*os.File, error) {
	dir, _ := filepath.Split(path)
	return os.OpenFile(dir+".joingen-"+strconv.FormatUint(rand.Uint64(), 36), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// export writes the graph beside a rule file that has ended, if the flags ask for it.
func (r *runner) export(c *Command) error {
	if !r.args.toJSON && !r.args.toDOT {
		return nil
	}
	limits := &export.Limits{Tables: r.args.maxTables, Rows: r.args.maxRowsEach}
	dropped, shortened := export.Omitted(r.db, limits)
	if len(dropped) > 0 {
		say(r.stderr, "%s: warning: -max-functions %d leaves out %s\n", c.Text, limits.Tables, strings.Join(dropped, ", "))
	}
	if len(shortened) > 0 {
		say(r.stderr, "%s: warning: -max-calls-per-function %d cuts short %s\n", c.Text, limits.Rows, strings.Join(shortened, ", "))
	}
	for _, format := range []struct {
		wanted    bool
		extension string
		write     func(*engine.DB, io.Writer, export.Options) error
	}{{r.args.toJSON, ".json", export.JSON}, {r.args.toDOT, ".dot", export.DOT}} {
		if !format.wanted {
			continue
		}
		path := strings.TrimSuffix(c.Text, filepath.Ext(c.Text)) + format.extension
		if path == c.Text {
			return fmt.Errorf("cannot write %s: it is the rule file", path)
		}
		if err := replaceFile(path, func(w io.Writer) error { return format.write(r.db, w, export.Options{Limits: limits}) }); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, reason(err))
		}
	}
	return nil
}
