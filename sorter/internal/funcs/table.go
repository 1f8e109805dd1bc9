package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var table = map[string]Row{
	// Choices.
	"try":          {Effect: Chooses, Passes: Whole, traits: OnlyMoves | FallsBack | Recovers, impl: tryfunc.TryFunc},
	"can":          {Effect: Decides, Passes: Ignores, traits: IgnoresOrder | Recovers, impl: tryfunc.CanFunc},
	"coalesce":     {Effect: Unifies, Passes: Unified, traits: OnlyMoves | FallsBack, impl: coalesce},
	"coalescelist": {Effect: Unifies, Passes: Unified, traits: OnlyMoves | FallsBack, impl: stdlib.CoalesceListFunc},
	"lookup":       {Effect: Selects, Passes: Member, traits: FallsBack, impl: lookup},
	"element":      {Effect: Selects, Passes: Element, traits: Positional, impl: stdlib.ElementFunc},
	"one":          {Effect: Selects, Passes: Element, impl: one},
	"sensitive":    {Effect: Chooses, Passes: Whole, traits: OnlyMoves | Hides, impl: sensitive},
	"nonsensitive": {Effect: Chooses, Passes: Whole, traits: OnlyMoves | Reveals, impl: nonsensitive},

	// Its argument is ephemeral in part, and what is left of it counts as a secret too.
	"ephemeralasnull": {traits: Hides},

	// Conversions.
	"tolist": {Effect: Keeps, Passes: Unified, traits: Casts | Listifies | OnlyMoves, impl: to(cty.List(anyType))},
	"toset": {
		Effect: Collects, traits: Casts | Listifies | IgnoresOrder | Dedupes | KeyedByFirst, impl: to(cty.Set(anyType)),
	},
	"tomap":    {Effect: Chooses, Passes: Unified, traits: Casts | KeyedByFirst, impl: to(cty.Map(anyType))},
	"tostring": {Effect: Spells, traits: Coerces, impl: to(cty.String)},
	"tonumber": {Effect: Counts, traits: Coerces, impl: to(cty.Number)},
	"tobool":   {Effect: Decides, impl: to(cty.Bool)},
	"convert":  {Effect: Converts, impl: typeexpr.ConvertFunc},

	// Lists.
	"concat": {Effect: Chains, Passes: Unified, traits: OnlyMoves | Joins, impl: stdlib.ConcatFunc},
	"distinct": {
		Effect: Keeps, Passes: Unified, traits: Listifies | OnlyMoves | Drops | Dedupes, impl: distinct,
	},
	"compact":    {Effect: Keeps, Members: Strings, traits: Listifies | OnlyMoves | Drops, impl: stdlib.CompactFunc},
	"slice":      {Effect: Keeps, traits: Drops | Positional, impl: stdlib.SliceFunc},
	"reverse":    {Effect: Keeps, traits: OnlyMoves, impl: stdlib.ReverseListFunc},
	"flatten":    {Effect: Flattens, Passes: Leaves, traits: OnlyMoves, impl: stdlib.FlattenFunc},
	"sort":       {Effect: Sorts, Members: Strings, traits: Listifies | IgnoresOrder, impl: stdlib.SortFunc},
	"range":      {Effect: Sorts, Members: Numbers, traits: Grows, impl: stdlib.RangeFunc},
	"split":      {Effect: Splits, Members: Strings, traits: Coerces | EditsText, impl: stdlib.SplitFunc},
	"chunklist":  {Effect: Chunks, traits: Positional, impl: stdlib.ChunklistFunc},
	"formatlist": {Effect: Derives, Members: Strings, impl: stdlib.FormatListFunc},
	"matchkeys":  {Effect: Derives, traits: Positional, impl: matchKeys},

	// Sets and maps.
	"setunion":        {Effect: Collects, traits: IgnoresOrder | Dedupes | Joins, impl: stdlib.SetUnionFunc},
	"setintersection": {Effect: Collects, traits: IgnoresOrder | Dedupes, impl: stdlib.SetIntersectionFunc},
	"setsubtract":     {Effect: Collects, traits: IgnoresOrder | Dedupes, impl: stdlib.SetSubtractFunc},
	"setproduct":      {Effect: Multiplies, traits: OnlyMoves | Grows, impl: setProduct},
	"keys":            {Effect: Lists, Passes: Keys, Members: Strings, traits: KeyedByFirst, impl: stdlib.KeysFunc},
	"values":          {Effect: Lists, Passes: Values, impl: stdlib.ValuesFunc},
	"merge":           {Effect: Merges, Passes: Whole, traits: Joins, impl: stdlib.MergeFunc},
	"zipmap":          {Effect: Zips, traits: KeyedByFirst, impl: stdlib.ZipmapFunc},
	"transpose":       {Effect: Transposes, impl: transpose},

	// Questions about collections.
	"length":   {Effect: Counts, Passes: Size, traits: IgnoresOrder, impl: length},
	"index":    {Effect: Counts, traits: Positional, impl: index},
	"sum":      {Effect: Counts, traits: IgnoresOrder, impl: sum},
	"contains": {Effect: Decides, traits: IgnoresOrder, impl: stdlib.ContainsFunc},
	"alltrue":  {Effect: Decides, traits: IgnoresOrder, impl: quantifier(false)},
	"anytrue":  {Effect: Decides, traits: IgnoresOrder, impl: quantifier(true)},

	// Numbers.
	"abs":      {Effect: Counts, traits: Coerces, impl: stdlib.AbsoluteFunc},
	"ceil":     {Effect: Counts, traits: Coerces, impl: stdlib.CeilFunc},
	"floor":    {Effect: Counts, traits: Coerces, impl: stdlib.FloorFunc},
	"log":      {Effect: Counts, traits: Coerces, impl: stdlib.LogFunc},
	"max":      {Effect: Counts, traits: Coerces | IgnoresOrder, impl: stdlib.MaxFunc},
	"min":      {Effect: Counts, traits: Coerces | IgnoresOrder, impl: stdlib.MinFunc},
	"pow":      {Effect: Counts, traits: Coerces, impl: stdlib.PowFunc},
	"signum":   {Effect: Counts, traits: Coerces, impl: stdlib.SignumFunc},
	"parseint": {Effect: Counts, impl: stdlib.ParseIntFunc},

	// Text.
	"lower":          {Effect: Spells, traits: Coerces | EditsText, impl: stdlib.LowerFunc},
	"upper":          {Effect: Spells, traits: Coerces | EditsText, impl: stdlib.UpperFunc},
	"title":          {Effect: Spells, traits: Coerces | EditsText, impl: stdlib.TitleFunc},
	"replace":        {Effect: Spells, traits: Coerces | EditsText, impl: replace},
	"trimprefix":     {Effect: Spells, traits: Coerces | EditsText | ReadsPart, impl: stdlib.TrimPrefixFunc},
	"trimsuffix":     {Effect: Spells, traits: Coerces | EditsText | ReadsPart, impl: stdlib.TrimSuffixFunc},
	"startswith":     {Effect: Decides, traits: Coerces | EditsText | ReadsPart, impl: predicate(strings.HasPrefix)},
	"endswith":       {Effect: Decides, traits: Coerces | EditsText | ReadsPart, impl: predicate(strings.HasSuffix)},
	"strcontains":    {Effect: Decides, traits: Coerces | EditsText | ReadsPart, impl: predicate(strings.Contains)},
	"trim":           {Effect: Spells, traits: Coerces, impl: stdlib.TrimFunc},
	"trimspace":      {Effect: Spells, traits: Coerces, impl: stdlib.TrimSpaceFunc},
	"chomp":          {Effect: Spells, traits: Coerces, impl: stdlib.ChompFunc},
	"substr":         {Effect: Spells, traits: Coerces | ReadsPart, impl: stdlib.SubstrFunc},
	"strrev":         {Effect: Spells, traits: Coerces, impl: stdlib.ReverseFunc},
	"indent":         {Effect: Spells, traits: Coerces, impl: stdlib.IndentFunc},
	"basename":       {Effect: Spells, traits: Coerces | ReadsPart, impl: respell(path.Base)},
	"dirname":        {Effect: Spells, traits: Coerces | ReadsPart, impl: respell(path.Dir)},
	"formatdate":     {Effect: Spells, traits: Coerces, impl: stdlib.FormatDateFunc},
	"timeadd":        {Effect: Spells, traits: Coerces, impl: stdlib.TimeAddFunc},
	"format":         {Effect: Spells, impl: stdlib.FormatFunc},
	"join":           {Effect: Spells, impl: stdlib.JoinFunc},
	"templatestring": {Effect: Spells, impl: templateString},
	"regex":          {traits: Coerces | ReadsPart, impl: stdlib.RegexFunc},
	"regexall":       {traits: Coerces | ReadsPart, impl: stdlib.RegexAllFunc},

	// Encodings.
	"jsonencode":   {Effect: Spells, traits: Encodes, impl: stdlib.JSONEncodeFunc},
	"yamlencode":   {Effect: Spells, traits: Encodes, impl: ctyyaml.YAMLEncodeFunc},
	"urlencode":    {Effect: Spells, traits: Encodes | Coerces, impl: respell(url.QueryEscape)},
	"base64encode": {Effect: Spells, traits: Encodes | Coerces, impl: respell(base64Encode)},
	"base64gzip":   {Effect: Spells, traits: Encodes | Coerces},
	"base64decode": {Effect: Spells, traits: Coerces, impl: base64Decode},
	"jsondecode":   {Effect: Decodes, impl: stdlib.JSONDecodeFunc},
	"yamldecode":   {Effect: Decodes, impl: yamlDecode},
	"csvdecode":    {Effect: Decodes, impl: stdlib.CSVDecodeFunc},

	// Hashes.
	"md5":          hashing(md5.New, hex.EncodeToString),
	"sha1":         hashing(sha1.New, hex.EncodeToString),
	"sha256":       hashing(sha256.New, hex.EncodeToString),
	"sha512":       hashing(sha512.New, hex.EncodeToString),
	"base64sha256": hashing(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": hashing(sha512.New, base64.StdEncoding.EncodeToString),
	"uuidv5":       {Effect: Spells, traits: Hashes | Coerces},

	// Networks.
	"cidrhost":    {Effect: Spells, traits: Coerces, impl: cidrHost},
	"cidrnetmask": {Effect: Spells, traits: Coerces, impl: cidrNetmask},
	"cidrsubnet":  {Effect: Spells, traits: Coerces, impl: cidrSubnet},
	"cidrsubnets": {Members: Strings, traits: Coerces, impl: cidrSubnets},

	// What depends on more than its arguments.
	"file":         {traits: ReadsFile},
	"fileset":      {Effect: Finds},
	"templatefile": {traits: ReadsFile},
	"timestamp":    {traits: UnknownUntilApply},
	"uuid":         {traits: UnknownUntilApply},
	"bcrypt":       {traits: UnknownUntilApply | Hashes},
}
