package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os/exec"
	"strings"
)

// repository reads a git folder. Any failure ends the program.
type repository struct {
	dir     string
	ask     io.Writer
	answers *bufio.Reader
	blobs   map[string]string
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func openRepository(dir string) *repository {
	batch := exec.Command("git", "-C", dir, "cat-file", "--batch")
	ask, err := batch.StdinPipe()
	check(err)
	answers, err := batch.StdoutPipe()
	check(err)
	check(batch.Start())
	return &repository{dir, ask, bufio.NewReader(answers), map[string]string{}}
}

func (r *repository) git(args ...string) string {
	output, err := exec.Command("git", append([]string{"-C", r.dir, "-c", "core.quotePath=false"}, args...)...).Output()
	if err != nil {
		log.Fatalf("git %s in %s: %v", args[0], r.dir, err)
	}
	return string(output)
}

func (r *repository) blob(id string) string {
	if text, known := r.blobs[id]; known {
		return text
	}
	_, err := fmt.Fprintln(r.ask, id)
	check(err)
	header, err := r.answers.ReadString('\n')
	check(err)
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return "" // a partial clone lacks it
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(r.answers, data)
	check(err)
	r.blobs[id] = string(data[:size])
	return r.blobs[id]
}

type modified struct{ path, before, after string }

type commit struct {
	id    string
	files []modified
}

// commits are the latest that modify source files, without merges.
func (r *repository) commits(count int) (commits []commit) {
	for line := range strings.Lines(r.git("log", "--no-merges", "--no-renames", "--diff-filter=M", "--raw", "--no-abbrev", "--format=%H",
		fmt.Sprint("-", count), "--", "*.go", "*.py", "*.ts", "*.tsx", "*.js", "*.rs")) {
		facts, path, isFile := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(facts); isFile {
			last := &commits[len(commits)-1]
			last.files = append(last.files, modified{path, fields[2], fields[3]})
		} else if facts != "" {
			commits = append(commits, commit{id: facts})
		}
	}
	return commits
}

// tree has the blob of each file that a commit leaves.
func (r *repository) tree(commit string) map[string]string {
	tree := map[string]string{}
	for line := range strings.Lines(r.git("ls-tree", "-r", commit)) {
		facts, path, _ := strings.Cut(strings.TrimSpace(line), "\t")
		tree[path] = strings.Fields(facts)[2]
	}
	return tree
}
