package report

import "time"

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// Progress returns a function that counts modules on a terminal once a run has proved long, and one
// that erases the count.
func (p *Printer) Progress() (update func(done, total int), erase func()) {
	next, shown := time.Now().Add(progressDelay), false
	show := func(format string, args ...any) {
		p.printf(eraseLine+format, args...)
		_ = p.out.Flush() // The printer keeps the error, and the report returns it.
	}
	update = func(done, total int) {
		if now := time.Now(); p.terminal && now.After(next) {
			next, shown = now.Add(progressInterval), true
			show("Checked %d of %s", done, count(total, "module"))
		}
	}
	erase = func() {
		if shown {
			show("")
		}
	}
	return update, erase
}
