package display

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

const (
	statusWidth = 19
	// A job gets a bar only after this long, so that quick ones do not flicker.
	barAfter = 300 * time.Millisecond
	// eraseRow moves the cursor up by one row, and clears the screen from there.
	eraseRow = "\r\x1b[A\x1b[J"
)

// bars is the screen for terminals. It leaves only the notes behind.
type bars struct {
	terminal *os.File
	rows     int // of bars on the screen, just above the cursor
}

func (s *bars) draw(now time.Time, notes []string, jobs []job) {
	width, height, err := term.GetSize(int(s.terminal.Fd()))
	if err != nil || width == 0 {
		width, height = 80, 24
	}
	text := strings.Repeat(eraseRow, s.rows)
	for _, note := range notes {
		text += note + "\n"
	}
	s.rows = 0
	// A row that wrapped, or that scrolled off the screen, could not be erased.
	for _, j := range jobs[max(0, len(jobs)-max(1, height-1)):] {
		if now.Sub(j.started) >= barAfter {
			text += j.bar(now, width-1) + "\n"
			s.rows++
		}
	}
	_, _ = io.WriteString(s.terminal, text) // Work goes on if progress cannot be shown.
}

// bar gives the job's label, a bar and its status, in at most width columns.
func (j job) bar(now time.Time, width int) string {
	room := max(1, width-statusWidth-len(" [] "))
	labelWidth := max(1, min(72, room*3/4))
	label := runewidth.Truncate(strings.Join(strings.Fields(j.label), " "), labelWidth, "…")
	length := room - labelWidth
	filled := strings.Repeat("=", int(min(1, j.share)*float64(length)))
	row := fmt.Sprintf("%s [%-*s] %s", runewidth.FillRight(label, labelWidth), length, filled, j.status(now))
	return runewidth.Truncate(row, width, "")
}
