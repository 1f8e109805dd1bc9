package align

import (
	"context"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/plan/config"
	"tflint-ruleset-unordered/sorter/internal/plan/value"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// verifier accepts the groups whose rewrite moves their lists and changes nothing else.
type verifier struct {
	*aligner
	accepted []*group
	// files hold the rewrite of the accepted groups.
	files []*source.File
}

// objection is why a rewrite is wrong.
type objection struct {
	reason string
	at     value.Site
	// by is the consumer that objects, if it is known.
	by *config.Consumer
}

// The reasons that several checks give, or how those start.
const (
	positional        = "reordering would change values, since they depend on their positions"
	otherUseDepends   = "another use depends on its order: "
	instancesDisagree = "the instances that share this literal disagree: "
)

// A search evaluates about maxEvaluated consumers in all, within these numbers of trials.
const maxEvaluated, minTrials, maxTrials = 20_000, 8, 200

// admit tries groups on top of the accepted ones, and splits those that fail until each failure
// stands alone. A trial evaluates everything, so a large configuration gets few.
func (v *verifier) admit(ctx context.Context, groups []*group) {
	type batch struct {
		groups []*group
		// blame is why the batch that this one is part of failed.
		blame *objection
	}
	trials := min(max(maxEvaluated/(len(v.Consumers)+1), minTrials), maxTrials)
	for queue := []batch{{groups, nil}}; len(groups) > 0 && len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		next := queue[0].groups
		if trials--; trials < 0 {
			for _, g := range next {
				blame := queue[0].blame
				g.decline("it or another alignment that was checked with it fails, because "+blame.reason, blame.at)
			}
			continue
		}
		tried := slices.Concat(v.accepted, next)
		switch files, failed := try(v.Config, tried); {
		case failed == nil:
			v.accepted, v.files = tried, files
		case len(next) == 1:
			next[0].decline(failed.reason, failed.at)
		default:
			first, second := failed.split(next)
			queue = append(queue, batch{first, failed}, batch{second, failed})
		}
	}
}

// split sets apart the groups that the objecting consumer owns or reads, or else halves them.
func (o *objection) split(groups []*group) (others, suspects []*group) {
	if o.by != nil {
		read := map[*module.Block]bool{}
		for e := range o.by.Block.Exprs() {
			if e.Ref == module.ResourceRef {
				read[e.Declaration()] = true
			}
		}
		isSuspect := func(l *List) bool {
			isOwn := l.Demand.Change == o.by.Change
			if l.Shifted != nil {
				isOwn = l.Demand.Block == o.by.Block
			}
			return isOwn || read[l.Demand.Block]
		}
		for _, g := range groups {
			if slices.ContainsFunc(g.lists, isSuspect) {
				suspects = append(suspects, g)
			} else {
				others = append(others, g)
			}
		}
	}
	if len(others) == 0 || len(suspects) == 0 {
		return groups[:len(groups)/2], groups[len(groups)/2:]
	}
	return others, suspects
}
