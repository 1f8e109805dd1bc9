package law

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are Terraform's, as far as tests need them. Terraform takes most from cty's library.
var functions = map[string]function.Function{
	"abs":             stdlib.AbsoluteFunc,
	"alltrue":         untilFunc(cty.False),
	"anytrue":         untilFunc(cty.True),
	"base64encode":    stringFunc(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }),
	"can":             tryfunc.CanFunc,
	"ceil":            stdlib.CeilFunc,
	"chomp":           stdlib.ChompFunc,
	"chunklist":       stdlib.ChunklistFunc,
	"coalesce":        coalesceFunc,
	"coalescelist":    stdlib.CoalesceListFunc,
	"compact":         stdlib.CompactFunc,
	"concat":          stdlib.ConcatFunc,
	"contains":        stdlib.ContainsFunc,
	"csvdecode":       stdlib.CSVDecodeFunc,
	"distinct":        stdlib.DistinctFunc,
	"element":         stdlib.ElementFunc,
	"endswith":        predicateFunc(strings.HasSuffix),
	"flatten":         stdlib.FlattenFunc,
	"floor":           stdlib.FloorFunc,
	"format":          stdlib.FormatFunc,
	"formatlist":      stdlib.FormatListFunc,
	"index":           indexFunc,
	"join":            stdlib.JoinFunc,
	"jsondecode":      stdlib.JSONDecodeFunc,
	"jsonencode":      stdlib.JSONEncodeFunc,
	"keys":            stdlib.KeysFunc,
	"length":          lengthFunc,
	"lookup":          lookupFunc,
	"lower":           stdlib.LowerFunc,
	"max":             stdlib.MaxFunc,
	"md5":             hashFunc(md5.New),
	"merge":           stdlib.MergeFunc,
	"min":             stdlib.MinFunc,
	"nonsensitive":    unaryFunc(func(v cty.Value) (cty.Value, error) { v, _ = v.Unmark(); return v, nil }),
	"one":             oneFunc,
	"parseint":        stdlib.ParseIntFunc,
	"range":           stdlib.RangeFunc,
	"regex":           stdlib.RegexFunc,
	"regexall":        stdlib.RegexAllFunc,
	"replace":         replaceFunc,
	"reverse":         stdlib.ReverseListFunc,
	"sensitive":       unaryFunc(func(v cty.Value) (cty.Value, error) { return v.Mark(sensitive), nil }),
	"setintersection": stdlib.SetIntersectionFunc,
	"setproduct":      stdlib.SetProductFunc,
	"setsubtract":     stdlib.SetSubtractFunc,
	"setunion":        stdlib.SetUnionFunc,
	"sha1":            hashFunc(sha1.New),
	"sha256":          hashFunc(sha256.New),
	"slice":           stdlib.SliceFunc,
	"sort":            stdlib.SortFunc,
	"split":           stdlib.SplitFunc,
	"startswith":      predicateFunc(strings.HasPrefix),
	"strcontains":     predicateFunc(strings.Contains),
	"substr":          stdlib.SubstrFunc,
	"title":           stdlib.TitleFunc,
	"tobool":          conversionFunc(cty.Bool),
	"tolist":          conversionFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":           conversionFunc(cty.Map(cty.DynamicPseudoType)),
	"tonumber":        conversionFunc(cty.Number),
	"toset":           conversionFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":        conversionFunc(cty.String),
	"trim":            stdlib.TrimFunc,
	"trimprefix":      stdlib.TrimPrefixFunc,
	"trimspace":       stdlib.TrimSpaceFunc,
	"trimsuffix":      stdlib.TrimSuffixFunc,
	"try":             tryfunc.TryFunc,
	"upper":           stdlib.UpperFunc,
	"values":          stdlib.ValuesFunc,
	"yamldecode":      yaml.YAMLDecodeFunc,
	"yamlencode":      yaml.YAMLEncodeFunc,
	"zipmap":          stdlib.ZipmapFunc,
}

func fileFunctions(files Files) map[string]function.Function {
	return map[string]function.Function{
		"file": overStrings(1, cty.String, func(args []cty.Value) (cty.Value, error) {
			content, ok := files[path.Clean(args[0].AsString())]
			if !ok {
				return cty.NilVal, fmt.Errorf("no file %s", args[0].AsString())
			}
			return cty.StringVal(string(content)), nil
		}),
		"fileexists": overStrings(1, cty.Bool, func(args []cty.Value) (cty.Value, error) {
			_, ok := files[path.Clean(args[0].AsString())]
			return cty.BoolVal(ok), nil
		}),
	}
}

var replaceFunc = overStrings(3, cty.String, func(args []cty.Value) (cty.Value, error) {
	if old := args[1].AsString(); len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
})

func hashFunc(start func() hash.Hash) function.Function {
	return stringFunc(func(s string) string {
		digest := start()
		digest.Write([]byte(s))
		return hex.EncodeToString(digest.Sum(nil))
	})
}

func stringFunc(f func(string) string) function.Function {
	return overStrings(1, cty.String, func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(f(args[0].AsString())), nil
	})
}

func predicateFunc(f func(string, string) bool) function.Function {
	return overStrings(2, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(f(args[0].AsString(), args[1].AsString())), nil
	})
}

// overStrings makes a function of so many strings.
func overStrings(count int, result cty.Type, f func([]cty.Value) (cty.Value, error)) function.Function {
	params := make([]function.Parameter, count)
	for i := range params {
		params[i].Type = cty.String
	}
	return function.New(&function.Spec{
		Params: params,
		Type:   function.StaticReturnType(result),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f(args) },
	})
}
