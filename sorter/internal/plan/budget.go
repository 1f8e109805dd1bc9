package plan

// budget bounds evaluation in proportion to its input, since locals, loops and module calls can
// multiply at each step.
type budget struct {
	// size bounds the parts of one value, and work the iterations and instances of one evaluation.
	size, work int
}

// instanceCost is the work of an instance that the plan does not bear out. An iteration costs 1.
const instanceCost = 16

// budgetFor returns the budget for so many bytes of source and parts of planned values.
func budgetFor(input int) budget { return budget{size: 1<<14 + input, work: 1<<19 + 64*input} }

// spend reports whether the budget covers more work. Once it does not, the evaluation is void.
func (b *budget) spend(work int) bool {
	b.work -= work
	return !b.spent()
}

func (b *budget) spent() bool { return b.work < 0 }

// inputSize measures the source and the plan.
func (a *analysis) inputSize() (size int) {
	for m := range a.modules {
		for _, file := range m.Files {
			size += len(file.Bytes)
		}
	}
	count := func(v *value) bool {
		size += 1 + len(v.text)/16
		return false
	}
	for _, variable := range a.plan.Variables {
		if variable != nil {
			decode(variable.Value, nil, nil, &column{}).contains(count)
		}
	}
	for queue := []*recordedModule{a.recorded}; len(queue) > 0; queue = queue[1:] {
		for _, instances := range queue[0].blocks {
			for _, r := range instances {
				if r.module != nil {
					queue = append(queue, r.module)
				} else if r.planned != nil {
					r.planned.contains(count)
				}
			}
		}
	}
	return size
}
