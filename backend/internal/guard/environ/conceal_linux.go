package environ

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Conceal blanks a variable in /proc/PID/environ, with any other that holds its value. Go has its
// own copy, so os.Getenv still returns them.
func Conceal(name string) error {
	const distinctive = 8
	secret := strings.TrimSpace(os.Getenv(name))
	if secret == "" {
		return nil
	}
	first, err := os.ReadFile("/proc/self/environ")
	if err != nil {
		return err
	}
	for entry := range bytes.SplitSeq(first, []byte{0}) {
		variable, value, _ := bytes.Cut(entry, []byte("="))
		if string(variable) == name || len(secret) >= distinctive && bytes.Contains(value, []byte(secret)) {
			clear(value)
		}
	}
	return overwrite(first)
}

func overwrite(environment []byte) error {
	const startField = 47 // env_start, counted from the field after the name
	stat, err := os.ReadFile("/proc/self/stat")
	if err != nil {
		return err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startField {
		return fmt.Errorf("/proc/self/stat has only %d fields", len(fields))
	}
	start, err := strconv.ParseInt(fields[startField], 10, 64)
	if err != nil {
		return err
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer memory.Close()
	_, err = memory.WriteAt(environment, start)
	return err
}
