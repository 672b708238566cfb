package workspace

// Spellings remembers, for one pass over the disk, the names in the folders that had to be listed,
// each under its upper case.
type Spellings map[string]map[string][]string
