package code

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file reads what the parser leaves out of its tree.

// Comments returns the comments in a stretch of code.
func Comments(text string) (found []string) {
	if !strings.ContainsAny(text, "#/") {
		return nil
	}
	tokens, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos)
	for _, t := range tokens {
		if t.Type == hclsyntax.TokenComment {
			found = append(found, strings.TrimSpace(string(t.Bytes)))
		}
	}
	return found
}

// Variables are those of a for expression, with the offsets between which they stand.
type Variables struct {
	Key, Value string
	Start, End int
}

// LoopVariables reads the head of a for expression, from its bracket up to its collection. It fails
// on the directive of a template, and on a comment among the variables.
func LoopVariables(head string) (Variables, bool) {
	tokens, _ := hclsyntax.LexExpression([]byte(head), "", hcl.InitialPos)
	if tokens[0].Type != hclsyntax.TokenOBrack && tokens[0].Type != hclsyntax.TokenOBrace {
		return Variables{}, false
	}
	tokens = slices.DeleteFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenNewline })
	keyword := slices.IndexFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenIdent })
	rest := tokens[keyword+1:]
	startsWith := func(types ...hclsyntax.TokenType) bool {
		return len(rest) >= len(types) &&
			slices.EqualFunc(rest[:len(types)], types, func(t hclsyntax.Token, want hclsyntax.TokenType) bool {
				return t.Type == want
			})
	}
	const name = hclsyntax.TokenIdent
	switch {
	case startsWith(name, name):
		return Variables{"", string(rest[0].Bytes), rest[0].Range.Start.Byte, rest[0].Range.End.Byte}, true
	case startsWith(name, hclsyntax.TokenComma, name, name):
		key, value := rest[0], rest[2]
		return Variables{string(key.Bytes), string(value.Bytes), key.Range.Start.Byte, value.Range.End.Byte}, true
	}
	return Variables{}, false
}

// IsHeredoc reports whether the fragment is a heredoc, whose last line takes nothing more.
func (e Expr) IsHeredoc() bool { return strings.HasPrefix(e.text, "<<") }

// Tokens is a fragment without its layout, and so stays the same when the fragment is wrapped.
type Tokens string

// tokenEdge stands on each side of a token. No configuration holds it.
const tokenEdge = "\x00"

// Tokens leaves out spaces, line breaks and commas, since wrapping trades the one for the other.
func (e Expr) Tokens() Tokens {
	var joined strings.Builder
	tokens, _ := hclsyntax.LexExpression([]byte(e.text), "", hcl.InitialPos)
	for _, t := range tokens {
		if t.Type != hclsyntax.TokenNewline && t.Type != hclsyntax.TokenComma && t.Type != hclsyntax.TokenEOF {
			joined.WriteString(tokenEdge + string(t.Bytes) + tokenEdge)
		}
	}
	return Tokens(joined.String())
}

// Count returns how often part is written in t.
func (t Tokens) Count(part Tokens) int { return strings.Count(string(t), string(part)) }
