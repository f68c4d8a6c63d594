package script

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/joingen/joingen/runtime"
)

// progressInterval keeps short runs silent, and long ones from flickering.
const progressInterval = 250 * time.Millisecond

// progressLine redraws one line of a terminal during a run.
type progressLine struct {
	w     io.Writer
	drawn time.Duration // into the run
	width int
}

func newProgressLine(w io.Writer) *progressLine {
	file, ok := w.(*os.File)
	if !ok {
		return nil
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &progressLine{w: w}
}

func (p *progressLine) update(now runtime.Progress) {
	if now.Elapsed-p.drawn < progressInterval {
		return
	}
	line := fmt.Sprintf("%.1fs: %d iterations, %d rows, %d matches", now.Elapsed.Seconds(), now.Iterations, now.Rows, now.Matches)
	p.drawn, p.width = now.Elapsed, max(p.width, len(line))
	say(p.w, "\r%-*s", p.width, line)
}

func (p *progressLine) erase() {
	if p.width > 0 {
		say(p.w, "\r%s\r", strings.Repeat(" ", p.width))
	}
	p.drawn, p.width = 0, 0
}
