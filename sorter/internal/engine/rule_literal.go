package engine

// A map or set that is written in the module feeds a dynamic block:
//
//	for_each = { web = 80, admin = 81 }   =>   for_each = [{ name = "web", port = 80 }, { name = "admin", port = 81 }]
const ruleLiteral = "unordered_literal"

var literalRule = Rule{
	Name:    ruleLiteral,
	Summary: "A dynamic block iterates a map or set that is written in the module",
	Help: "The entries are planned sorted, not as written, and a new one shifts the rest. " +
		"Write a list: unordered-fix -w rewrites the literal.",
	Severity: Warning,
}

func (c *checker) describeLiteral(f *Finding, t *target) {
	origin, orders, agree := c.ordersOf(t)
	c.describeLoss(f, t, origin, c.whatSorts(origin), orders, agree || c.isWrittenSorted(t))
}
