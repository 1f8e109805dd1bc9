package module

import (
	"path/filepath"
	"slices"
)

// PrivateCallers returns the callers of a module that only its own repository seems to use, and else nil.
// A root takes values from anywhere. A module that has examples, or that only its neighbours in a library
// call, has more callers elsewhere, unless one of those neighbours is private itself.
func (m *Module) PrivateCallers() []*Caller {
	if m.IsInstalled() || m.HasTfvars() {
		return nil
	}
	found := m.outsiders()
	if found.private == nil {
		found.private = new([]*Caller) // what a cycle sees
		found.private = new(m.findPrivateCallers())
	}
	return *found.private
}

func (m *Module) findPrivateCallers() []*Caller {
	callers := m.CalledBy()
	showsOthers := func(c *Caller) bool { return c.Kind == Tfvars || c.isSampleOf(m) }
	isOwner := func(c *Caller) bool {
		return c.Kind != ModuleCall || c.Block.Module.owns(m) || len(c.Block.Module.PrivateCallers()) > 0
	}
	if m.outsiders().err != nil || slices.ContainsFunc(callers, showsOthers) || !slices.ContainsFunc(callers, isOwner) {
		return nil
	}
	// A module call ignores its callee's backend. If no other caller uses that, it is there for runs out of reach.
	usesBackend := func(c *Caller) bool { return c.Kind != ModuleCall }
	if m.keepsState() && !slices.ContainsFunc(callers, usesBackend) {
		return nil
	}
	return callers
}

// IsWhollyInReach reports whether a variable of a private module holds nothing but its Arguments or its default.
func (v *Variable) IsWhollyInReach() bool {
	callers := v.Block.Module.PrivateCallers()
	leavesOpen := func(c *Caller) bool { return v.Default == nil && len(c.Arguments(v.Name)) == 0 }
	return len(callers) > 0 && !slices.ContainsFunc(callers, leavesOpen) && v.Gap() == nil
}

// owns reports whether a module that it calls is there for its sake: as a part of it, or for it to deploy.
func (m *Module) owns(callee *Module) bool {
	way, _ := filepath.Rel(m.Dir, callee.Dir)
	return filepath.IsLocal(way) || m.keepsState() || m.HasTfvars() || len(m.Blocks("provider")) > 0
}

func (m *Module) keepsState() bool {
	isState := func(b *Block) bool { return b.Type == "backend" || b.Type == "cloud" }
	return slices.ContainsFunc(m.Blocks("terraform"), func(b *Block) bool {
		return slices.ContainsFunc(b.Blocks, isState)
	})
}

// HasTfvars reports whether some tfvars file belongs to the module.
func (m *Module) HasTfvars() bool {
	return slices.ContainsFunc(m.ownCallers(), func(c *Caller) bool { return c.Kind == Tfvars })
}
