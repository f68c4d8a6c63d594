package engine

// Sizes that decide the order of matches and ids. They depend on the data alone,
// never on the number of threads.
const (
	// Small is the most rows that a residual index takes.
	Small = 8
	// batchMatches is how many matches run each action before any runs the next.
	batchMatches = 8192
	// maxChunkRows bounds the starting rows of one unit of matching.
	maxChunkRows = 512
	// Below that, a task that may be heavy is cut into chunks of about chunkCost, within these bounds.
	chunkCost, fewestChunks, mostChunks = 1024, 4, 64
	// promoteAfterRounds is how many iterations may build tries for a probe before
	// a persistent index over its columns is the cheaper choice.
	promoteAfterRounds = 2
	// maxFactorWords bounds the stored matches of one independent part of a body.
	maxFactorWords = 1 << 20
)

// Sizes that only decide speed.
const (
	// Block is how many keys pass through each stage of a probe together. What they load must stay cached.
	Block = 256
	// scanAhead is how many keys ahead of its turn a key's slot is prefetched.
	scanAhead = 32

	parallelWriteRows   = 2048
	parallelScanRows    = 1 << 14
	parallelRehashSlots = 1 << 14
	parallelCopyWords   = 1 << 16
	parallelIndexRows   = 1 << 16
	parallelRefreshRows = 1 << 12
	parallelMatchRows   = 1 << 11
)
