// Package difftest holds the tests that compare generated code with the oracle,
// with itself at other thread counts and with egglog, on random programs and on
// the cases in testdata. See docs/testing.md for its flags.
package difftest
