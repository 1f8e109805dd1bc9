package engine

// The keys of a map are indexes or numbers, which sort as text:
//
//	for_each = { for i, rule in var.rules : i => rule }   =>   for_each = var.rules
const ruleNumericKeys = "unordered_numeric_keys"

var numericKeysRule = Rule{
	Name:     ruleNumericKeys,
	Summary:  "A dynamic block iterates a map whose keys are numbers",
	Help:     `Map keys sort as text, so "10" precedes "2". Iterate the list: unordered-fix -w rewrites the block.`,
	Severity: Warning,
}

func (c *checker) describeNumericKeys(f *Finding, t *target) {
	origin, orders, agree := c.ordersOf(t)
	const how = `the keys hold numbers, which sort as text ("10" before "2")`
	c.describeLoss(f, t, origin, how, orders, agree && c.flow.HasConstantKeys(origin))
}
