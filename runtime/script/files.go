package script

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
	"github.com/joingen/joingen/runtime/host/staged"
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
		return fmt.Errorf("cannot write %s: %w", path, staged.Reason(err))
	}
	w := bufio.NewWriterSize(file, outputBuffer)
	return cmp.Or(write(w), w.Flush(), file.Close())
}

// export writes the graph beside a rule file that has ended, if the flags ask for it.
func (r *runner) export(c *Command) error {
	if !r.args.toJSON && !r.args.toDOT {
		return nil
	}
	most, dropped, shortened := exportLimits(r.db, r.args.maxTables, r.args.maxRowsEach)
	if len(dropped) > 0 {
		say(r.stderr, "%s: warning: -max-functions %d leaves out %s\n", c.Text, r.args.maxTables, strings.Join(dropped, ", "))
	}
	if len(shortened) > 0 {
		say(r.stderr, "%s: warning: -max-calls-per-function %d cuts short %s\n", c.Text, r.args.maxRowsEach, strings.Join(shortened, ", "))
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
		if err := staged.Replace(path, func(w io.Writer) error { return format.write(r.db, w, export.Options{Most: most}) }); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, staged.Reason(err))
		}
	}
	return nil
}

// exportLimits keeps the first rows of the first tables that have any. It names the tables that this leaves out, and those that it cuts short.
func exportLimits(db *engine.DB, tables, rows int) (most map[engine.TableID]int, dropped, shortened []string) {
	most = map[engine.TableID]int{}
	for id := range engine.TableID(len(db.Tables)) {
		switch def, size := &db.Program.Tables[id], db.Tables[id].Size(); {
		case size == 0 || !export.Shows(def):
		case len(most) >= tables:
			dropped = append(dropped, def.Name)
		default:
			if most[id] = rows; size > rows {
				shortened = append(shortened, def.Name)
			}
		}
	}
	return most, dropped, shortened
}
