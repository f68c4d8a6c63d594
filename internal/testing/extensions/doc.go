// Package extensions tests the forms of egglog-experimental from end to end. Beside each program
// in testdata is what egglog-experimental prints for it. Those in testdata/own show where
// joingen differs. With -egglog-experimental PATH the first, and random ones, are run on that too.
package extensions
