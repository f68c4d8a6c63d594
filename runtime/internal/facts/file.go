package facts

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// File is a fact file that can be read again and again, until a context ends.
type File struct {
	ctx     context.Context
	content io.ReaderAt
	size    int64 // 0 if unknown
	block   int   // the bytes to read at once
	close   func()

	hash      *xxhash.Digest // nil unless Sum is wanted
	hashed    int64
	hashedAll bool
}

// blockBytes is small enough for a block to stay in the cache, and to be parsed in milliseconds.
const blockBytes = 1 << 18

// Open opens a file. Sum may be called only if summed is set.
func Open(ctx context.Context, path string, summed bool) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// A deadline wakes a read that waits on a pipe. Other files refuse it, and never wait.
	stop := context.AfterFunc(ctx, func() { _ = file.SetReadDeadline(time.Now()) })
	f := &File{ctx: ctx, content: &pipe{source: file}, block: blockBytes, close: func() {
		stop()
		_ = file.Close() // it was only read
	}}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		f.content, f.size = file, info.Size()
	}
	if summed {
		f.hash = xxhash.New()
	}
	return f, nil
}

// Stream returns the rest of a reader as a File, which need not be closed.
func Stream(r io.Reader) *File {
	return &File{ctx: context.Background(), content: &pipe{source: r}, block: blockBytes}
}

// Close closes the file.
func (f *File) Close() { f.close() }

// MayWait reports whether the file is a pipe or the like, whose reads can take any time.
func (f *File) MayWait() bool { return f.size == 0 }

// Sum returns the XXH64 of the file, and reads only what no pass has read.
func (f *File) Sum() (uint64, error) {
	if f.hashedAll {
		return f.hash.Sum64(), nil // even if the context has ended since
	}
	_, err := io.Copy(io.Discard, bufio.NewReaderSize(f.from(f.hashed), f.bufferSize(1)))
	return f.hash.Sum64(), err
}

// ReadAt reads the content, and adds to the hash what is new.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	n, err = f.content.ReadAt(p, offset)
	if end := offset + int64(n); f.hash != nil && offset <= f.hashed && f.hashed < end {
		_, _ = f.hash.Write(p[f.hashed-offset : n]) // it cannot fail
		f.hashed = end
	}
	f.hashedAll = f.hashedAll || errors.Is(err, io.EOF) && offset+int64(n) == f.hashed
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = f.ctx.Err()
	}
	return n, err
}

func (f *File) from(offset int64) io.Reader {
	return io.NewSectionReader(f, offset, math.MaxInt64-offset)
}

// head returns up to n bytes from offset on.
func (f *File) head(offset int64, n int64) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(f, offset, n))
}

// textStart returns the offset after the byte-order mark of UTF-8, if there is one.
func (f *File) textStart() (int64, error) {
	head, err := f.head(0, int64(len(byteOrderMark)))
	if string(head) != byteOrderMark {
		return 0, err
	}
	return int64(len(head)), err
}

func (f *File) bufferSize(blocks int) int {
	if f.size == 0 {
		return blocks * f.block
	}
	return int(min(int64(blocks*f.block), f.size+1))
}

// scan reads text some blocks at a time, or more if split asks for more.
func (f *File) scan(text io.Reader, blocks int, split bufio.SplitFunc) *bufio.Scanner {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, f.bufferSize(blocks)), math.MaxInt)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// After a failed read, a Scanner offers what it has as if the text ended there.
		if len(data) == 0 || scanner.Err() != nil {
			return 0, nil, scanner.Err()
		}
		return split(data, atEOF)
	})
	return scanner
}

// pipe keeps what it has read of a file that can be read only once.
type pipe struct {
	source io.Reader
	kept   []byte
	err    error
}

func (k *pipe) ReadAt(p []byte, offset int64) (int, error) {
	for k.err == nil && int64(len(k.kept)) < offset+int64(len(p)) {
		var n int
		n, k.err = k.source.Read(p)
		k.kept = append(k.kept, p[:n]...)
	}
	if n := copy(p, k.kept[min(offset, int64(len(k.kept))):]); n < len(p) {
		return n, k.err
	}
	return len(p), nil
}
