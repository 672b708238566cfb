package main

import "testing"

func TestSearchPrintsPassages(t *testing.T) {
	c := newCLI(t)
	c.env = append(c.env, "BOTTEGA_EMBEDDING_MODEL=none")
	c.write("wait before\x1b[2J a retry\n")
	stdout, stderr := c.run(0, "search", "retries", "waited")
	c.expect(stdout, "f.txt:1-1\n    wait before[2J a retry\n")
	c.expect(stderr, "keywords only")
	stdout, _ = c.run(0, "search", "--json", "--rebuild", "retry")
	c.expect(stdout, `[{"path":"f.txt","start_line":1,"end_line":1,"score":0.`)
	stdout, _ = c.run(0, "search", "--json", "walrus")
	c.expect(stdout, "[]\n")
	_, stderr = c.run(2, "search", " ")
	c.expect(stderr, "the query is empty")
}
