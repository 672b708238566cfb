package git

// OurEmail is the address in the commits that Bottega makes for itself, which are not meant for any branch.
const OurEmail = "bottega@localhost"

// WouldPublishOurs reports whether pushing HEAD would send one of those commits.
func (r *Repo) WouldPublishOurs() bool {
	return r.line("rev-list", "-1", "--fixed-strings", "--author=<"+OurEmail+">", "HEAD", "--not", "--remotes") != ""
}
