package proc

// Attention is whether a process is waiting for input from its terminal.
type Attention int

// The kinds of attention, weakest first.
const (
	Ignoring Attention = iota
	Unknown            // the system does not say
	Watching           // the keyboard is one of the things that it waits for
	Reading            // it waits for the keyboard alone
)
