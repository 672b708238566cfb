// Package writetrace reports each file that a program and its descendants are about to change.
// It works on Linux, through seccomp's user notifications.
// It provides evidence and is not a security boundary: io_uring, inherited descriptors and 32-bit programs bypass it.
package writetrace

// Op is what a process is about to do.
type Op int

// The operations. Those up to Exchange change a file.
const (
	// Append, Edit and Overwrite open a file for writing: at its end, in place, or emptied.
	Append Op = iota
	Edit
	Overwrite
	// Truncate changes a file's size without opening it.
	Truncate
	// Create makes a link or an empty file where there is nothing. For a hard link, From is the file.
	Create
	Chmod
	Remove
	RemoveFolder
	// Rename moves From to Path, and Exchange swaps the two.
	Rename
	Exchange
	// Delegate means that files may change unreported: the process connects to a local server that
	// is not traced, or its memory cannot be read.
	Delegate
	// RunSetUID starts a set-uid or set-gid program, which does not get its privileges.
	RunSetUID
)

// Opens reports whether the operation leaves a file open for writing.
func (o Op) Opens() bool { return o <= Overwrite }

// Call is a system call that waits to be carried out. It may still fail.
type Call struct {
	Op Op
	// Thread is the id of the thread that makes it.
	Thread int
	// Path and From are absolute, with links resolved.
	Path, From string
	// Creates is set when a missing file would be made, and Exclusive when an existing one makes the call fail.
	Creates, Exclusive bool
}

// Observer is told of one call at a time. The process waits until it returns.
type Observer func(Call)
