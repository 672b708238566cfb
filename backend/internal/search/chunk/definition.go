package chunk

import "strings"

// style is how a kind of file shows its structure.
type style struct {
	defined func(text string, indent int) (definition Definition, owner string)
	// fence opens and closes lines that define nothing.
	fence    string
	comments bool
}

func styleOf(extension string) style {
	switch strings.ToLower(extension) {
	case ".md", ".mdx", ".mdc", ".markdown":
		return style{defined: heading, fence: "```"}
	case ".txt", ".rst", ".json", ".csv", ".tsv", ".xml", ".html", ".yaml", ".yml", ".toml", ".css":
		return style{defined: func(string, int) (Definition, string) { return Definition{}, "" }}
	case ".py", ".pyi":
		return style{defined: byKeyword, fence: `"""`, comments: true}
	case ".go", ".rs", ".rb", ".ex", ".exs", ".kt", ".swift", ".scala", ".php", ".zig":
		return style{defined: byKeyword, comments: true}
	}
	return style{defined: byKeywordOrShape, comments: true}
}

func heading(text string, indent int) (Definition, string) {
	if title := strings.TrimLeft(text, "#"); indent == 0 && title != text && strings.HasPrefix(title, " ") {
		return Definition{Name: strings.Join(strings.Fields(title), "_"), Minor: true}, ""
	}
	return Definition{}, ""
}

// byKeyword reads lines such as "pub async fn name", "func (s *Server) Name" and, at the margin, "NAME = 1".
func byKeyword(text string, indent int) (definition Definition, owner string) {
	for first := true; ; first = false {
		word, rest := cutWord(text)
		switch word {
		case "export", "default", "declare", "pub", "public", "private", "protected", "internal", "static", "abstract", "final", "sealed", "open",
			"override", "async", "suspend", "unsafe", "extern", "inline", "partial", "data", "case", "local", "readonly", "mut", "typedef", "CREATE", "OR", "REPLACE":
			if word == "pub" {
				rest = skipBrackets(rest, '(', ')')
			}
			if text = rest; !startsWithName(rest) {
				return Definition{}, ""
			}
		case "func":
			if after := skipBrackets(rest, '(', ')'); after != rest {
				receiver, _, _ := strings.Cut(rest[1:strings.IndexByte(rest, ')')+1], "[")
				owner, _ = cutWord(receiver[strings.LastIndexAny(receiver, " *")+1:])
				if rest = after; indent > 0 {
					return Definition{}, ""
				}
			}
			fallthrough
		case "def", "defp", "defmacro", "defmodule", "fn", "fun", "function", "sub", "class", "struct", "enum", "union", "interface", "trait", "protocol",
			"type", "typealias", "record", "object", "module", "namespace", "macro_rules", "message", "service", "TABLE", "VIEW", "FUNCTION", "PROCEDURE":
			qualifier, name, after := cutQualified(strings.TrimLeft(skipBrackets(rest, '<', '>'), "*! "))
			if name == "class" || name == "struct" { // enum class
				_, name, after = cutQualified(after)
			}
			if word == "struct" && startsWithName(strings.TrimLeft(after, "*")) && !strings.HasPrefix(after, "where") || strings.HasSuffix(text, ".") || after == "," {
				return Definition{}, "" // a variable of that type, a sentence, or a part of an import
			}
			return Definition{Name: name}, owner + qualifier
		case "impl", "extension":
			rest = skipBrackets(rest, '<', '>')
			if _, target, found := strings.Cut(rest, " for "); found {
				rest = target
			}
			_, name, _ := cutQualified(strings.TrimLeft(rest, "&"))
			return Definition{Name: name, Minor: true}, ""
		case "const", "let", "var", "val":
			name, after := cutWord(rest)
			if name == "fn" || name == "enum" || name == "unsafe" {
				text = rest
				continue
			}
			if function := isFunction(after); function || indent == 0 {
				return Definition{Name: name, Minor: !function}, ""
			}
			return Definition{}, ""
		default:
			if word != "" && (indent == 0 || !first) && (isAssignment(rest) || strings.HasPrefix(rest, ":") && strings.Contains(rest, " = ")) {
				return Definition{Name: word, Minor: true}, ""
			}
			return Definition{}, ""
		}
	}
}

// byKeywordOrShape also knows what has no keyword: "int name(...) {", "a.name = function" and "#define NAME".
func byKeywordOrShape(text string, indent int) (Definition, string) {
	if definition, owner := byKeyword(text, indent); definition.Name != "" {
		return definition, owner
	}
	if rest, found := strings.CutPrefix(text, "#define "); found {
		name, _ := cutWord(strings.TrimSpace(rest))
		return Definition{Name: name, Minor: true}, ""
	}
	if owner, name, rest := cutQualified(text); name != "" && isFunction(rest) {
		return Definition{Name: name}, owner
	}
	text = withoutTypeArguments(text)
	head, arguments, found := strings.Cut(text, "(")
	if !found || !startsWithName(head) || strings.ContainsAny(head, `=."'+-/|!`) || strings.ContainsAny(arguments, "\"'`;") ||
		strings.Contains(arguments, "=>") || strings.Contains(arguments, "function") {
		return Definition{}, ""
	}
	head = strings.TrimSpace(head)
	nameAt := strings.LastIndexAny(head, " \t*&") + 1
	owner, name, _ := cutQualified(head[nameAt:])
	opensBody := strings.HasSuffix(text, "{") && strings.Count(text, "(") == strings.Count(text, ")")
	goesOn := (nameAt > 0 || indent == 0 && owner != "") && strings.IndexByte("(),", text[len(text)-1]) >= 0
	if lead, _ := cutWord(head); !opensBody && !goesOn || isControl(lead) || isControl(name) {
		return Definition{}, ""
	}
	return Definition{Name: name}, owner
}

// withoutTypeArguments drops what stands in angle brackets before a line's first parenthesis, however deeply nested.
func withoutTypeArguments(text string) string {
	for {
		at := strings.IndexAny(text, "<(")
		if at < 0 || text[at] == '(' {
			return text
		}
		brackets := strings.ReplaceAll(text[at:], "=>", "= ")
		rest := skipBrackets(brackets, '<', '>')
		if rest == brackets {
			return text
		}
		rest = text[len(text)-len(rest):]
		if !strings.HasPrefix(rest, "::") && !strings.HasPrefix(rest, "(") {
			rest = " " + rest
		}
		text = text[:at] + rest
	}
}

func isControl(word string) bool {
	switch word {
	case "if", "else", "elif", "for", "foreach", "while", "switch", "case", "catch", "do", "try", "return", "throw", "new", "await", "yield",
		"using", "lock", "synchronized", "function", "with", "assert", "typeof", "sizeof", "import", "const", "var", "let":
		return true
	}
	return false
}

func isAssignment(rest string) bool {
	return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}

// isFunction reports whether what follows a name makes it a function.
func isFunction(rest string) bool {
	if !isAssignment(rest) && !strings.HasPrefix(rest, ":") {
		return false
	}
	value := strings.TrimPrefix(strings.TrimSpace(rest[1:]), "async ")
	word, after := cutWord(value)
	arrow := strings.HasPrefix(value, "(") && strings.Contains(value, "=>") || word != "" && strings.HasPrefix(after, "=>")
	return word == "function" || arrow && (rest[0] == '=' || strings.HasSuffix(value, "{"))
}

func inName(b byte) bool {
	return (b|0x20)-'a' < 26 || b-'0' < 10 || b == '_' || b == '$' || b >= 0x80
}

func startsWithName(text string) bool { return text != "" && inName(text[0]) && text[0]-'0' >= 10 }

func cutWord(text string) (word, rest string) {
	end := 0
	for end < len(text) && inName(text[end]) {
		end++
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

// cutQualified reads a.b.name or a::b::name.
func cutQualified(text string) (owner, name, rest string) {
	for name, rest = cutWord(text); name != ""; {
		next := strings.TrimPrefix(strings.TrimPrefix(text[len(name):], "::"), ".")
		if len(next) == len(text)-len(name) || !startsWithName(next) {
			break
		}
		if name != "prototype" && name != "self" && name != "this" {
			owner = name
		}
		text = next
		name, rest = cutWord(text)
	}
	return owner, name, rest
}

func skipBrackets(text string, open, shut byte) string {
	depth := 0
	for n := 0; n < len(text) && text[0] == open; n++ {
		switch text[n] {
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return strings.TrimLeft(text[n+1:], " ")
			}
		}
	}
	return text
}
