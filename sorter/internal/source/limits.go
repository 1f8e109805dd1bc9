package source

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The parser recurses without a bound, and a stack overflow cannot be recovered from.
const (
	maxFileSize = 4 << 20
	maxDepth    = 500
	// maxChain bounds the operators and accesses of one expression, which nest in its tree.
	maxChain = 10_000
)

var (
	tooLarge = fmt.Sprintf("the file is larger than the limit of %d MiB", maxFileSize>>20)
	tooDeep  = fmt.Sprintf("the nesting is deeper than the limit of %d levels", maxDepth)
	tooLong  = fmt.Sprintf("the expression has more than the limit of %d operators", maxChain)
)

func (f *File) checkText() error {
	head := f.Bytes[:min(2, len(f.Bytes))]
	switch {
	case len(f.Bytes) > maxFileSize:
		return &Error{Path: f.Path, Message: tooLarge}
	case string(head) == "\xff\xfe", string(head) == "\xfe\xff", bytes.IndexByte(head, 0) >= 0:
		return &Error{Path: f.Path, Message: "the file is encoded as UTF-16, which Terraform cannot read: save it as UTF-8"}
	}
	return nil
}

// checkNesting applies the limits to text that skim cannot judge. It lexes growing prefixes, so
// that a hostile file is refused before most of it is read.
func (f *File) checkNesting(text []byte) error {
	for size := 128 << 10; ; size *= 8 {
		tokens, _ := hclsyntax.LexConfig(text[:min(size, len(text))], f.Path, hcl.InitialPos)
		if err := f.checkTokens(tokens); err != nil || size >= len(text) {
			return err
		}
	}
}

func (f *File) checkTokens(tokens hclsyntax.Tokens) error {
	chains := []int{0} // the operators above each open bracket, its ancestors' included
	for _, t := range tokens {
		top := len(chains) - 1
		switch t.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if t.Type == hclsyntax.TokenOBrack || t.Type == hclsyntax.TokenTemplateControl {
				chains[top]++
			}
			chains = append(chains, chains[top])
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			chains = chains[:max(top, 1)]
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			chains[top] = 0
			if top > 0 {
				chains[top] = chains[top-1]
			}
		case hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenIdent, hclsyntax.TokenNumberLit,
			hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote,
			hclsyntax.TokenColon:
		default:
			chains[top]++
		}
		if len(chains) > maxDepth {
			return f.errorAt(t.Range.Start.Byte, tooDeep)
		}
		if chains[len(chains)-1] > maxChain {
			return f.errorAt(t.Range.Start.Byte, tooLong)
		}
	}
	return nil
}
