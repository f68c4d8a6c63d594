// Package snapshot saves a graph to a stream and loads it again. The format,
// which docs/saved-graphs.md describes, holds values, rows and each rule's
// progress by name and content, and nothing of the engine's memory layout.
//
// Only generated code may use this package: see the engine package's contract.
package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/engine"
)

// A file is the magic, a 32-bit version, the body's 64-bit length, the body,
// and a 64-bit checksum of all that.
const (
	magic         = "joingen\x00"
	newestVersion = 2
	oldestVersion = 1
	headerSize    = len(magic) + 4 + 8
	checksumSize  = 8
)

// Annexed is an engine.Witness whose reasons follow the last section, after annexTag. A program without one skips them.
type Annexed interface {
	Annex(s *Saver, mention func(engine.SortID, uint32)) (write func())
	Loaded(l *Loader, hasAnnex bool)
}

const annexTag = "reasons\x01"

// Save writes db, which must have no staged writes, to w. A script adds the keys of the commands that it has done.
func Save(db *engine.DB, w io.Writer, done ...uint64) error {
	file := binary.LittleEndian.AppendUint32([]byte(magic), newestVersion)
	file, err := appendBody(binary.LittleEndian.AppendUint64(file, 0), db, done)
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint64(file[headerSize-8:], uint64(len(file)-headerSize))
	_, err = w.Write(binary.LittleEndian.AppendUint64(file, xxhash.Sum64(file)))
	return err
}

// Load reads a graph from r into db, which must be empty: new, or just Reset. It returns
// the keys given to Save, and reads nothing past the graph's end. After an error db is
// still empty. Tables and rules that the file does not have stay as they were.
func Load(db *engine.DB, r io.Reader) (done []uint64, err error) {
	if db.Rows() > 0 {
		return nil, errors.New("a saved graph can be loaded only into an empty one")
	}
	body, version, err := readBody(r)
	if err != nil {
		return nil, err
	}
	if done, err = loadBody(db, body, version); err != nil {
		db.Reset()
	}
	return done, err
}

// readBody checks the envelope. Its memory follows the bytes that arrive, not the length that is claimed.
func readBody(r io.Reader) (body []byte, version uint32, err error) {
	var file bytes.Buffer
	if _, err := io.CopyN(&file, r, int64(headerSize)); err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	header := file.Bytes()
	if n := min(len(header), len(magic)); n == 0 || string(header[:n]) != magic[:n] {
		return nil, 0, errors.New("not a saved graph")
	}
	truncated := errors.New("the saved graph is truncated")
	if len(header) < headerSize {
		return nil, 0, truncated
	}
	if version = binary.LittleEndian.Uint32(header[len(magic):]); version < oldestVersion || version > newestVersion {
		return nil, 0, fmt.Errorf("the saved graph has format version %d, and this program reads versions %d to %d", version, oldestVersion, newestVersion)
	}
	length := min(binary.LittleEndian.Uint64(header[headerSize-8:]), math.MaxInt64-checksumSize)
	if _, err := io.CopyN(&file, r, int64(length)+checksumSize); errors.Is(err, io.EOF) {
		return nil, 0, truncated
	} else if err != nil {
		return nil, 0, err
	}
	summed := file.Bytes()[:file.Len()-checksumSize]
	if xxhash.Sum64(summed) != binary.LittleEndian.Uint64(file.Bytes()[len(summed):]) {
		return nil, 0, corrupt("its checksum is wrong")
	}
	return summed[headerSize:], version, nil
}

func corrupt(reason string) error { return errors.New("the saved graph is corrupt: " + reason) }
