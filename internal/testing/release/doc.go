// Package release keeps what release 98af288 wrote, to test that it goes on working.
//
// The folder frozen is a package that the release generated, and frozen/testdata
// and testdata hold graphs that it saved, most of them in mid-iteration. None of
// these files may be generated again or edited: if a test of them fails, it is
// the runtime that must change. SHA256SUMS lists them.
package release
