//go:build !purego && !joingennoasm

#include "go_asm.h"
#include "textflag.h"

// STEP reads the cache line of slot AX for key R13, whose hash is in BX, and moves
// to the first slot from AX on that is free or has the hash. If there is none it
// moves to the next line, and lists the key as open at R14.
//
// Both halves of a slot are compared at once, with zero and with the hash.
#define STEP \
	SHLQ       $32, BX                     \
	MOVQ       BX, X0                      \
	PUNPCKLQDQ X0, X0                      \
	MOVL       AX, BX                      \
	ANDL       $-8, BX                     \
	MOVOU      (DI)(BX*8), X1              \
	MOVOU      16(DI)(BX*8), X2            \
	MOVOU      32(DI)(BX*8), X3            \
	MOVOU      48(DI)(BX*8), X4            \
	PCMPEQL    X0, X1                      \
	PCMPEQL    X0, X2                      \
	PCMPEQL    X0, X3                      \
	PCMPEQL    X0, X4                      \
	PACKSSLW   X2, X1                      \
	PACKSSLW   X4, X3                      \
	PACKSSWB   X3, X1                      \
	PMOVMSKB   X1, R12                     \
	ORL        $0x10000, R12               \
	LEAL       (AX)(AX*1), CX              \
	ANDL       $14, CX                     \
	SHRL       CX, R12                     \
	TZCNTL     R12, R12                    \
	SHRL       $1, R12                     \
	ADDL       R12, AX                     \
	MOVW       R13, Probes_Missed(R11)(R14*2) \
	MOVL       AX, CX                      \
	SUBL       BX, CX                      \
	SHRL       $3, CX                      \
	ADDQ       CX, R14                     \
	NEGL       CX                          \
	LEAL       (AX)(CX*1), R12             \
	MOVL       (DI)(R12*8), R12            \
	ORL        CX, R12                     \
	ANDL       R15, AX                     \
	MOVL       AX, Probes_Slots(R11)(R13*4) \
	PREFETCHT0 (DI)(AX*8)                  \
	XORL       BX, BX                      \
	DECL       R12                         \
	CMPL       R12, R10                    \
	CMOVLCC    BX, R12                     \
	MOVL       R12, Probes_Rows(R11)(R13*4) \
	IMULQ      R9, R12                     \
	PREFETCHT0 (R8)(R12*1)

// func scanSlots(slots *Slot, last, shift uint32, hashes *uint32, p *Probes, words *uint32, rowBytes int, rows uint32)
TEXT ·scanSlots(SB), NOSPLIT, $0-52
	MOVQ slots+0(FP), DI
	MOVL last+8(FP), R15
	MOVQ hashes+16(FP), SI
	MOVQ p+24(FP), R11
	MOVQ words+32(FP), R8
	MOVQ rowBytes+40(FP), R9
	MOVL rows+48(FP), R10
	XORL R13, R13
	XORL R14, R14

home:
	MOVL       shift+12(FP), CX
	MOVL       (4*const_scanAhead)(SI)(R13*4), AX
	SHRL       CX, AX
	PREFETCHT0 (DI)(AX*8)
	MOVL       (SI)(R13*4), BX
	MOVL       BX, AX
	SHRL       CX, AX
	STEP
	INCQ       R13
	CMPQ       R13, Probes_N(R11)
	JLT        home

	// Each round takes the open keys one line further. The index is never full, so they run out.
round:
	TESTQ R14, R14
	JEQ   done
	MOVQ  R14, Probes_Misses(R11)
	XORL  R14, R14
	XORL  DX, DX

open:
	MOVWLZX Probes_Missed(R11)(DX*2), R13
	MOVL    (SI)(R13*4), BX
	MOVL    Probes_Slots(R11)(R13*4), AX
	STEP
	INCQ    DX
	CMPQ    DX, Probes_Misses(R11)
	JLT     open
	JMP     round

done:
	RET
