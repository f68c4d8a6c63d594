package cache

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"
)

// Digest identifies some contents.
type Digest uint64

func (d Digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// Sum returns the digest of data.
func Sum(data []byte) Digest { return Digest(xxhash.Sum64(data)) }

// SumFile returns the digest of a file's contents.
func SumFile(path string) (Digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	return Digest(hash.Sum64()), err
}

// Key returns the digest of a list, in which the boundaries between parts count.
func Key(parts ...string) Digest {
	var data []byte
	for _, part := range parts {
		data = binary.AppendUvarint(data, uint64(len(part)))
		data = append(data, part...)
	}
	return Sum(data)
}
