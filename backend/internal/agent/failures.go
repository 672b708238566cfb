package agent

import "math/bits"

// failedCalls has a bit for each of a model's latest eight calls, set where the call was invalid or its edit failed.
// They need not come in a row, since a model reads the file again between failed patches.
type failedCalls uint8

const maxFailedCalls = 3

func (f *failedCalls) note(failed bool) {
	*f <<= 1
	if failed {
		*f |= 1
	}
}

func (f failedCalls) tooMany() bool { return bits.OnesCount8(uint8(f)) >= maxFailedCalls }
