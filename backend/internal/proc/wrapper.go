package proc

// TerminalWord may stand among the words of a program that confines a shell, if that program must be told the
// shell's terminal. Whoever knows the terminal's real path puts it in place of /dev/tty.
const TerminalWord = "TERMINAL=/dev/tty"
