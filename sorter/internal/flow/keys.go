package flow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file reads intent from keys: whether they are made to sort, and whether they are names or indexes.

var (
	paddingVerb   = regexp.MustCompile(`%(\[\d+\])?0\d`)
	leadingNumber = regexp.MustCompile(`^\D*\d+`)
	// countingName matches the arguments that a list's index is commonly given to.
	countingName = regexp.MustCompile(`(^|_)(index|idx|priority|order|position|lun|number|num|no|` +
		`count|rank|weight|sequence|seq|precedence|ordinal|slot)$`)
	// namingName matches the attributes of an object that say what its entry was called.
	namingName = regexp.MustCompile(`(?i)(name|key)$`)
)

// LiteralKeys returns the keys of an object literal as written, if all are literal.
func LiteralKeys(object *module.Expr) ([]string, bool) {
	keys := make([]string, 0, len(object.Args)/2)
	for _, entry := range object.Entries() {
		key, ok := entry.Key.AsKey()
		if !ok {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, object.Op == module.Object
}

// arePadded reports whether keys are numbered to sort, such as 010_web and 020_api.
func arePadded(keys []string) bool {
	stem := func(key string) string { return strings.TrimRight(leadingNumber.FindString(key), "0123456789") }
	width, padded := len(leadingNumber.FindString(keys[0])), false
	for _, key := range keys {
		if width == 0 || len(leadingNumber.FindString(key)) != width || stem(key) != stem(keys[0]) {
			return false
		}
		digits := key[len(stem(key)):width]
		padded = padded || len(digits) > 1 && digits[0] == '0'
	}
	return padded
}

// areCounted reports whether keys are one word and a number that counts up, such as rule_1 and rule_2,
// and still sort that way.
func areCounted(keys []string) bool {
	stem := strings.TrimRight(keys[0], "0123456789")
	first, err := strconv.Atoi(keys[0][len(stem):])
	for i, key := range keys {
		if err != nil || key != stem+strconv.Itoa(first+i) {
			return false
		}
	}
	return slices.IsSorted(keys)
}

// areMissortedNumbers reports whether keys are numbers whose order as text is not their order as
// numbers.
func areMissortedNumbers(keys []string) bool {
	var numbers []int
	for _, key := range slices.Sorted(slices.Values(keys)) {
		n, err := strconv.Atoi(key)
		if err != nil {
			return false
		}
		numbers = append(numbers, n)
	}
	return !slices.IsSorted(numbers)
}

// isUsedAsName reports whether a key is used in a way that an index would not be.
func (a *Analysis) isUsedAsName(key *module.Expr) bool {
	switch parent := key.Parent; {
	case parent == nil:
		return !countingName.MatchString(key.Attribute.Name)
	case parent.IsComparison():
		other := key.Opposite()
		text, _ := other.AsKey()
		_, err := strconv.Atoi(text)
		return other.Constant().Type() == cty.String && err != nil
	case mayBeResult(key), parent.Op == module.Conditional:
		return a.isUsedAsName(parent)
	case parent.Op == module.For:
		return parent.Loop.Key == key
	case parent.Op == module.Object:
		field := StepOf(KeyOf(key))
		return KeyOf(key) == key || namingName.MatchString(field.Name)
	case parent.IsCall("lookup"):
		return len(parent.Args) > 1 && parent.Args[1] == key
	case parent.Op == module.Access:
		return isKey(key) && a.Of(parent.Args[0]).All(module.Kind.IsKeyed)
	default:
		return Called(parent).Has(funcs.EditsText)
	}
}

// mayBeResult reports whether e is one of the alternatives that the call around it chooses from.
func mayBeResult(e *module.Expr) bool {
	row := Called(e.Parent)
	if row.Effect == funcs.Selects {
		return row.Has(funcs.FallsBack) && len(e.Parent.Args) == 3 && e.Parent.Args[2] == e
	}
	return row.Has(funcs.FallsBack)
}

// KeyOf returns the key that belongs to a value in an object literal.
func KeyOf(value *module.Expr) *module.Expr {
	args := value.Parent.Args
	byStart := func(e *module.Expr, start int) int { return e.Start - start }
	i, found := slices.BinarySearchFunc(args, value.Start, byStart)
	if !found || args[i] != value {
		i = slices.Index(args, value)
	}
	return args[i-i%2]
}
