package fim

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// family has the tokens with which some models were trained to fill a gap. Some servers take only four stops.
type family struct {
	names  []string
	layout string
	stops  []string
}

// families end with the default, which is Qwen's and CodeGemma's.
var families = []family{
	{[]string{"starcoder", "granite", "stable-code"}, "<fim_prefix>{prefix}<fim_suffix>{suffix}<fim_middle>", []string{"<|endoftext|>", "<file_sep>"}},
	{[]string{"deepseek"}, "<｜fim▁begin｜>{prefix}<｜fim▁hole｜>{suffix}<｜fim▁end｜>", []string{"<｜end▁of▁sentence｜>", "<|EOT|>"}},
	{[]string{"codellama", "code-llama"}, "<PRE> {prefix} <SUF>{suffix} <MID>", []string{" <EOT>"}},
	{[]string{"codestral"}, "[SUFFIX]{suffix}[PREFIX]{prefix}", []string{"[PREFIX]", "[SUFFIX]"}},
	{[]string{""}, "<|fim_prefix|>{prefix}<|fim_suffix|>{suffix}<|fim_middle|>", []string{"<|endoftext|>", "<|file_sep|>", "<|file_separator|>"}},
}

func familyOf(model string) family {
	model = strings.ToLower(model)
	return families[slices.IndexFunc(families, func(f family) bool {
		return slices.ContainsFunc(f.names, func(name string) bool { return strings.Contains(model, name) })
	})]
}

func (f family) prompt(gap Gap) string {
	return strings.NewReplacer("{prefix}", gap.commentedPrefix(), "{suffix}", gap.Suffix).Replace(f.layout)
}

var controlToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[|｜][\w▁]+[|｜]>|<(fim_\w+|file_sep)>`)
})

// Defuse keeps a file that spells out a model's control token from being read as that token.
func Defuse(text string) string {
	return controlToken().ReplaceAllStringFunc(text, func(token string) string { return "< " + token[1:] })
}

func (g Gap) defused() Gap {
	context := []File{} // llama.cpp refuses null
	for _, file := range g.Context {
		context = append(context, File{Defuse(file.Name), Defuse(file.Text)})
	}
	return Gap{Defuse(g.Path), context, Defuse(g.Prefix), Defuse(g.Suffix), g.OneLine}
}

// commentedPrefix is for an API with no place for context: that goes first, as comments.
func (g Gap) commentedPrefix() string {
	sign := "// "
	switch path.Ext(g.Path) {
	case "", ".py", ".rb", ".sh", ".pl", ".r", ".ex", ".exs", ".jl", ".nix", ".tf", ".toml", ".yaml", ".yml":
		sign = "# "
	case ".sql", ".lua", ".hs", ".elm":
		sign = "-- "
	}
	var prefix strings.Builder
	for _, file := range g.Context {
		for line := range strings.Lines("File: " + file.Name + "\n" + strings.TrimRight(file.Text, "\n") + "\n") {
			prefix.WriteString(sign + line)
		}
		prefix.WriteString("\n")
	}
	return prefix.String() + sign + "File: " + g.Path + "\n" + g.Prefix
}
