package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	recordSuffix     = ".json"
	executableSuffix = ".exe" // Windows needs it, and nothing else minds
	workPrefix       = "work-"

	// abandonedAfter is how long a build may take before its folder counts as
	// left by a killed process.
	abandonedAfter = 6 * time.Hour
	// blockSize is the least that a file takes on disk.
	blockSize = 4096
)

// trim removes abandoned work, and then the least recently used files, other
// than keep, until the cache fits its limit. Errors are ignored, since another
// process may be trimming too.
func (c *Cache) trim(keep ...string) {
	isEntry := regexp.MustCompile(`^[0-9a-f]{16}\.(json|exe)$`).MatchString
	isWork := regexp.MustCompile(`^(` + workPrefix + `\d+|\.joingen-[0-9a-f]+\.tmp)$`).MatchString
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	var total int64
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil:
		case isEntry(entry.Name()):
			files = append(files, info)
			total += max(info.Size(), blockSize)
		case isWork(entry.Name()) && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.RemoveAll(filepath.Join(c.dir, entry.Name()))
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range files {
		if total <= c.limit {
			return
		}
		if path := filepath.Join(c.dir, info.Name()); !slices.Contains(keep, path) {
			_ = os.Remove(path)
			total -= max(info.Size(), blockSize)
		}
	}
}
