package engine

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite"
	"tflint-ruleset-unordered/sorter/internal/source"
)

func decline(f *Finding, reason string) {
	f.Grade, f.Reason, f.Advice = Declined, reason, "No automatic fix: "+reason+"."
}

// advise grades a fix, and decides whether the options allow it.
func (c *checker) advise(f *Finding, fix *rewrite.Fix, declined error, m *module.Module) {
	if declined != nil {
		decline(f, declined.Error())
		f.declined = declined
		return
	}
	verdict := c.judge(fix)
	if verdict.blocked != nil {
		decline(f, m.PathTo(verdict.blocked)+" would change, but "+c.obstacle(verdict.blocked.Path))
		return
	}
	if verdict.dependence != nil && verdict.dependence.ChangesValues() {
		decline(f, verdict.dependence.explain(m))
		return
	}
	command := "unordered-fix -w"
	f.Grade, f.fix, f.checker = Safe, fix, c
	if len(fix.Inputs) > 0 || f.Rule == ruleArgument {
		f.Grade, command = Interface, command+" --inputs="+string(c.opts.Inputs)
	}
	if c.opts.KeepOrder {
		command += " --keep-order"
	}
	isUnsafe, why := c.isUnsafe(f, verdict, m)
	switch {
	case isUnsafe:
		f.Grade = Unsafe
		f.Advice = "Run `" + command + " --unsafe` to fix it, or use `--keep-order` to leave the plan as it is."
	case verdict.outside != nil:
		f.Advice = "Run `" + command + "` on a folder that holds " + m.PathTo(verdict.outside) +
			", which the fix changes."
	default:
		f.Advice = "Run `" + command + "` to fix it."
	}
	if why != "" {
		f.Advice = "The fix is unsafe: " + why + ". " + f.Advice
	}
	mayWrite := verdict.outside == nil && (!c.opts.SingleFile || verdict.isSingleFile)
	f.Fixable = mayWrite && (!isUnsafe || c.opts.Unsafe)
}

// verdict is what stands in the way of a fix.
type verdict struct {
	// dependence is what relies on the order of the blocks that move, or nil.
	dependence *dependence
	// blocked may never be written, and outside is not among the paths given.
	blocked, outside *source.File
	// unsafe is the first of the blocks that must not move unasked.
	unsafe       *target
	isSingleFile bool
}

func (c *checker) judge(fix *rewrite.Fix) verdict {
	if v, ok := c.verdicts[fix]; ok {
		return v
	}
	v := verdict{dependence: c.dependenceOf(fix)}
	var files []*source.File
	for _, e := range fix.Edits {
		if len(files) == 0 || files[len(files)-1] != e.File {
			files = append(files, e.File)
		}
	}
	for _, file := range files {
		if obstacle := c.obstacle(file.Path); obstacle == outsidePaths {
			v.outside = file
		} else if obstacle != "" {
			v.blocked = file
		}
	}
	_, isServed := c.opts.Buffers[files[0].Path]
	v.isSingleFile = len(files) == 1 && isServed
	for _, sink := range slices.Concat(fix.Moves, fix.Precedes) {
		if v.unsafe == nil && c.needsUnsafe(c.target(sink)) {
			v.unsafe = c.target(sink)
		}
	}
	c.verdicts[fix] = v
	return v
}
