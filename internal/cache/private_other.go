//go:build !unix

package cache

import "io/fs"

// restrict leaves dir with the access rights of its parent, the user's profile.
func restrict(string, fs.FileInfo) error { return nil }
