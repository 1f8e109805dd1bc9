// Package index stores the nested blocks of provider schemas as sorted text, which is searched in
// place so that nothing is decoded at start-up.
//
// A line is a key followed by the blocks inside it, each as NAME:MODE or NAME:MODE:@BODY:
//
//	@Hq3xWc0A filter:one
//	resource.example_bucket rule:list:@Hq3xWc0A timeouts:one
//
// A body is named by the hash of its line, so the thousands of repeats in WAF schemas share one.
package index

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Mode is how a provider stores the blocks of one name.
type Mode string

// The modes. Capped is a list that the provider's validation, not its schema, limits to one item.
const (
	List   Mode = "list"
	Set    Mode = "set"
	Map    Mode = "map"
	One    Mode = "one"
	Capped Mode = "capped"
)

// Body holds nested blocks by name.
type Body map[string]*Block

// Block is one kind of nested block.
type Block struct {
	Mode Mode
	Body Body
}

// Index is the text that Encode returns, after any number of lines that start with "#".
type Index string

// Encode returns the index of the bodies, which are keyed by KIND.TYPE.
func Encode(bodies map[string]Body) Index {
	lines := map[string]bool{}
	for key, body := range bodies {
		if len(body) > 0 {
			lines[key+encodeBody(body, lines)+"\n"] = true
		}
	}
	return Index(strings.Join(slices.Sorted(maps.Keys(lines)), ""))
}

// encodeBody returns the part of a line after its key, and adds the lines that it refers to.
func encodeBody(body Body, lines map[string]bool) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(body)) {
		text.WriteString(" " + name + ":" + string(body[name].Mode))
		if inner := encodeBody(body[name].Body, lines); inner != "" {
			sum := sha256.Sum256([]byte(inner))
			key := "@" + base64.RawURLEncoding.EncodeToString(sum[:6])
			lines[key+inner+"\n"] = true
			text.WriteString(":" + key)
		}
	}
	return text.String()
}

// Find returns the mode of the block at path inside KIND.TYPE, or "" if there is none.
func (x Index) Find(key string, path []string) Mode {
	var mode string
	for _, name := range path {
		_, entry, found := strings.Cut(x.blocks(key), " "+name+":")
		if !found {
			return ""
		}
		entry, _, _ = strings.Cut(entry, " ")
		mode, key, _ = strings.Cut(entry, ":")
	}
	return Mode(mode)
}

// blocks returns what follows key on its line. Comments sort before every key.
func (x Index) blocks(key string) string {
	text, prefix := string(x), key+" "
	start := sort.Search(len(text), func(i int) bool {
		return text[strings.LastIndexByte(text[:i], '\n')+1:] >= prefix
	})
	line, _, _ := strings.Cut(text[start:], "\n")
	if !strings.HasPrefix(line, prefix) {
		return ""
	}
	return line[len(key):]
}
