// Package release keeps what earlier releases wrote, to test that it goes on working.
//
// The folder frozen is a package that release 98af288 generated, and frozen/testdata
// and testdata hold graphs that it saved, most of them in mid-iteration. The folder
// testdata/second has the same package from release 971224e, and a graph of format 2.
// None of these files may be generated again or edited: if a test of them fails, it
// is the runtime that must change. SHA256SUMS lists them.
package release
