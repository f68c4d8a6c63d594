// Package wholeheap is for a process that has no host program, and so may ask for huge pages under any of its memory.
package wholeheap
