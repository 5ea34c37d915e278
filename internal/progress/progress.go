// Package progress lets long computations say how far they are, without
// knowing who is listening or how it is shown.
package progress

import "context"

type listenerKey struct{}

// Listener is called with the number of finished units, and their total.
// It may be called from several goroutines at once.
type Listener func(done, total int64)

// With returns a context whose work reports to listen.
func With(ctx context.Context, listen Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Report tells the context's listener, if it has one.
func Report(ctx context.Context, done, total int64) {
	if listen, ok := ctx.Value(listenerKey{}).(Listener); ok {
		listen(done, total)
	}
}

// Part returns a context for work that makes up the share of ctx's work
// between from and to, both in 0..1.
func Part(ctx context.Context, from, to float64) context.Context {
	const whole = 1_000_000
	return With(ctx, func(done, total int64) {
		if total > 0 {
			Report(ctx, int64(whole*(from+(to-from)*float64(done)/float64(total))), whole)
		}
	})
}

type notesKey struct{}

// WithNotes returns a context whose work passes its notes to show.
func WithNotes(ctx context.Context, show func(note string)) context.Context {
	return context.WithValue(ctx, notesKey{}, show)
}

// Note tells the user something that should stay on the screen, such as the reason for a wait.
func Note(ctx context.Context, note string) {
	if show, ok := ctx.Value(notesKey{}).(func(string)); ok {
		show(note)
	}
}
