package solver

// Options choose what a solver does beyond the plain soft step. The zero value is version 1's.
type Options struct {
	// Recollide allows all [Flags] and [Solver.Spinners]. Without it, the only flag is Bouncy.
	Recollide Recollide
	// ExtendedKernels chooses the kernels of [simd.Settings.Extended], which also fill [Solver.Totals].
	ExtendedKernels bool
	// SplitColumns gives tall columns shorter substeps (splits.go).
	SplitColumns bool
	// CarryWarmStart lets a body keep its warm start from one substep to the next, in place of the pass Warm. It changes the rounding.
	CarryWarmStart bool
	// SkipIdleRolling leaves alone the contacts with no load and no rolling impulse. It changes the signs of zeros.
	SkipIdleRolling bool
	// GroupCompounds shares out a few compound bodies among the workers, as it does many simple ones. It changes no bit.
	GroupCompounds bool
}

// SetOptions replaces the options. Call it before the first tick.
func (s *Solver) SetOptions(options Options) {
	s.options, s.reserved = options, 0
	if options.Recollide != nil {
		s.reserved = trackedColours
	}
	s.makeStages()
}
