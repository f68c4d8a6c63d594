// Joingen-bench times programs built by joingen against egglog and other peers,
// and prints a Markdown table of median wall time and peak memory.
//
// Usage:
//
//	joingen-bench [flags] PROGRAM...
//
// It exits with 1 if a program fails or the tools did different work, and with
// 2 for bad usage.
package main

import "github.com/joingen/joingen/bench"

func main() { bench.Main() }
