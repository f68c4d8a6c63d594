//go:build !purego

#include "textflag.h"

// func prefetch(words []*uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ words_base+0(FP), SI
	MOVQ words_len+8(FP), DX
	JMP  test

loop:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	ADDQ       $8, SI

test:
	DECQ DX
	JGE  loop
	RET

// func prefetchSlots(slots *Slot, hashes []uint32, shift uint32)
TEXT ·prefetchSlots(SB), NOSPLIT, $0-36
	MOVQ slots+0(FP), DI
	MOVQ hashes_base+8(FP), SI
	MOVQ hashes_len+16(FP), DX
	MOVL shift+32(FP), CX
	JMP  test

loop:
	MOVL       (SI), AX
	SHRL       CX, AX
	PREFETCHT0 (DI)(AX*8)
	PREFETCHT0 16(DI)(AX*8)
	ADDQ       $4, SI

test:
	DECQ DX
	JGE  loop
	RET

// func prefetchRows(slots *Slot, hashes []uint32, shift uint32, words *uint32, rowBytes int)
TEXT ·prefetchRows(SB), NOSPLIT, $0-56
	MOVQ slots+0(FP), DI
	MOVQ hashes_base+8(FP), SI
	MOVQ hashes_len+16(FP), DX
	MOVL shift+32(FP), CX
	MOVQ words+40(FP), R8
	MOVQ rowBytes+48(FP), R9
	SUBQ R9, R8                // slots hold row numbers plus one
	MOVL $-1, R10
	SHRL CX, R10               // the last slot
	JMP  test

loop:
	// R11 becomes the row of whichever of three slots has the hash, or else the first row.
	MOVL       (SI), BX
	MOVL       BX, AX
	SHRL       CX, AX
	MOVL       $1, R11
	CMPL       BX, 4(DI)(AX*8)
	CMOVLEQ    (DI)(AX*8), R11
	INCL       AX
	ANDL       R10, AX
	CMPL       BX, 4(DI)(AX*8)
	CMOVLEQ    (DI)(AX*8), R11
	INCL       AX
	ANDL       R10, AX
	CMPL       BX, 4(DI)(AX*8)
	CMOVLEQ    (DI)(AX*8), R11
	IMULQ      R9, R11
	PREFETCHT0 (R8)(R11*1)
	ADDQ       $4, SI

test:
	DECQ DX
	JGE  loop
	RET
