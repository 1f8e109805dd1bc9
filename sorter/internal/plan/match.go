package plan

import "slices"

const unmatched = -1

// pairing says which deployed element each planned one is.
type pairing struct {
	deployed, planned []*value
	// slot holds an index into deployed for each planned element, and taker the reverse.
	slot, taker []int
	// ambiguous is set if elements and slots are left over that may or may not belong together.
	ambiguous bool
	// fixed is set if the lists are sets, whose order no source can change.
	fixed bool
}

// match pairs elements by ever weaker evidence.
func match(deployed, planned []*value) *pairing {
	p := &pairing{
		deployed: deployed, planned: planned,
		slot: slices.Repeat([]int{unmatched}, len(planned)), taker: slices.Repeat([]int{unmatched}, len(deployed)),
	}
	if len(deployed) == 1 && len(planned) == 1 && planned[0].kind == object {
		p.pair(0, 0)
		return p
	}
	p.bySubsequence()
	for through := range views {
		p.byKey(func(v *value) (uint64, bool) { return v.hash(through), v.kind != unknown })
	}
	if blocks, slots := p.leftovers(); len(blocks) > 0 && len(slots) > 0 && planned[blocks[0]].kind == object {
		p.byName()
		p.byPosition()
	}
	// What is known only after apply may turn out to be what seems to be removed.
	if added, removed := p.leftovers(); len(removed) > 0 {
		p.ambiguous = p.ambiguous || slices.ContainsFunc(added, func(i int) bool {
			return planned[i].contains(func(v *value) bool { return v.kind == unknown && !v.unset })
		})
	}
	return p
}

func (p *pairing) pair(planned, deployed int) { p.slot[planned], p.taker[deployed] = deployed, planned }

func (p *pairing) leftovers() (planned, deployed []int) {
	free := func(partners []int) (indexes []int) {
		for i, partner := range partners {
			if partner == unmatched {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	return free(p.slot), free(p.taker)
}

// bySubsequence pairs lists that differ only by insertions or only by removals, so that a repeated
// element is not taken to have moved.
func (p *pairing) bySubsequence() {
	var pairs [][2]int
	for i, j := 0, 0; i < len(p.planned) && j < len(p.deployed); {
		switch {
		case p.planned[i].hash(whole) == p.deployed[j].hash(whole):
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case len(p.planned) > len(p.deployed):
			i++
		default:
			j++
		}
	}
	if len(pairs) == min(len(p.planned), len(p.deployed)) {
		for _, pair := range pairs {
			p.pair(pair[0], pair[1])
		}
	}
}

// byKey pairs the leftovers that share a key, if it cannot matter which goes with which.
func (p *pairing) byKey(key func(*value) (uint64, bool)) {
	type class struct{ planned, deployed []int }
	classes := map[uint64]*class{}
	planned, deployed := p.leftovers()
	for _, j := range deployed {
		if k, ok := key(p.deployed[j]); ok {
			if classes[k] == nil {
				classes[k] = &class{}
			}
			classes[k].deployed = append(classes[k].deployed, j)
		}
	}
	for _, i := range planned {
		if k, ok := key(p.planned[i]); ok && classes[k] != nil {
			classes[k].planned = append(classes[k].planned, i)
		}
	}
	for _, c := range classes {
		if !alike(p.planned, c.planned) || !alike(p.deployed, c.deployed) {
			continue
		}
		// Those that are in place stay there.
		for _, i := range c.planned {
			if _, ok := slices.BinarySearch(c.deployed, i); ok && len(p.planned) == len(p.deployed) {
				p.pairAlike(i, i)
			}
		}
		slots := slices.DeleteFunc(c.deployed, func(j int) bool { return p.taker[j] != unmatched })
		for _, i := range c.planned {
			if p.slot[i] == unmatched && len(slots) > 0 {
				p.pairAlike(i, slots[0])
				slots = slots[1:]
			}
		}
	}
}

// pairAlike pairs blocks, which may be modified, and scalars that are the same.
func (p *pairing) pairAlike(i, j int) {
	if p.planned[i].kind != scalar || sameScalar(p.deployed[j], p.planned[i]) {
		p.pair(i, j)
	}
}

func alike(values []*value, indexes []int) bool {
	return !slices.ContainsFunc(indexes, func(i int) bool {
		return values[i].hash(configured) != values[indexes[0]].hash(configured)
	})
}

// byName pairs blocks whose other attributes changed, by the attribute that tells them apart.
func (p *pairing) byName() {
	names := newNamer(p.deployed, p.planned, func(*value) bool { return true })
	if len(names.paths) != 1 {
		return
	}
	p.byKey(func(v *value) (uint64, bool) {
		name := names.leaves[v][names.paths[0]]
		if name == nil {
			return 0, false
		}
		return name.hash(short), true
	})
}

// byPosition pairs what has no value to match on: blocks that stand in their slots among others
// that do, or the one block that the API completes and the one slot.
func (p *pairing) byPosition() {
	blocks, slots := p.leftovers()
	switch {
	case len(blocks) == 0 || len(slots) == 0:
	case !p.displaced():
		for _, i := range blocks {
			if i < len(p.taker) && p.taker[i] == unmatched {
				p.pair(i, i)
			}
		}
	case len(blocks) > 1 || len(slots) > 1:
		p.ambiguous = true
	case completes(p.deployed[slots[0]], p.planned[blocks[0]]):
		p.pair(blocks[0], slots[0])
	}
}

// completes reports whether there is a sign that the API made deployed out of what planned's source
// says. Without one, a leftover block is new and the leftover slot's was removed.
func completes(deployed, planned *value) bool {
	if planned.kind == scalar {
		return planned.bond == suppressed || planned.text != deployed.text && abbreviates(planned.text, deployed.text)
	}
	for name, field := range planned.fields {
		if completes(deployed.field(name), field) {
			return true
		}
	}
	return len(planned.items) == 1 && completes(deployed.item(0), planned.items[0])
}

// sameScalar reports whether planned would show no change in the slot of deployed.
func sameScalar(deployed, planned *value) bool {
	switch {
	case deployed.kind != scalar:
		return false
	case planned.prior == deployed:
		return planned.text == deployed.text
	case planned.bond == suppressed && !abbreviates(planned.written(), planned.text):
		// The provider takes this text for any value, as it may "auto".
		return true
	}
	return abbreviates(planned.written(), deployed.text)
}

// displaced reports whether a deployed element is planned at another index.
func (p *pairing) displaced() bool {
	for i, slot := range p.slot {
		if slot != unmatched && slot != i {
			return true
		}
	}
	return false
}

// moved reports whether deployed elements pass each other.
func (p *pairing) moved() bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(p.slot), func(slot int) bool { return slot == unmatched }))
}

// order returns the planned indexes in deployed order, followed by those of new elements.
func (p *pairing) order() []int {
	added, _ := p.leftovers()
	return append(slices.DeleteFunc(slices.Clone(p.taker), func(i int) bool { return i == unmatched }), added...)
}
