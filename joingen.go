// Package joingen holds the source of the runtime, so that "joingen run" and
// "joingen build" work from an installed binary. Only the commands import it.
//
// The compiler is the command [github.com/joingen/joingen/cmd/joingen].
package joingen

import (
	"embed"
	"io/fs"
)

//go:embed runtime
var source embed.FS

// RuntimeSource returns a file system with one folder, runtime.
func RuntimeSource() fs.FS { return source }
