package fault_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// tuningConstants are named like limits, but only tune an algorithm: they never refuse or
// truncate an input.
func tuningConstants() []string {
	return strings.Fields(`
		collide.maxCorners collide.maxClusters collide.maxSources collide.maxPolytope collide.maxFacets collide.maxSteps
		collide.maxWeld inertia.maxSteps physics.maxAdvances solver.maxPush surface.maxConvexChecks
		serve.maxViews replay.maxPlaces replay.maxParts trace.maxReadAhead trace.maxHeadBytes fault.maxChoices geom.expLimit
		parity.resizeBudget playhead.timeLimit leastsq.maxRounds
		collide.maxCullingFaces joint.maxActiveSet joint.maxFrontSize joint.maxNetMassRatio joint.maxRagdollLoad joint.maxSlenderness
		joint.maxReweightedSolves joint.maxUnsplitJoints joint.maxWideningGears joint.nearLimit joint.noLimit
		main.maxGeometricStiffness main.maxJointBias physics.maxDrift physics.maxHiding physics.maxImpactSteps
		physics.maxSharedResults physics.maxStepTurn simd.NoLimit solver.maxBounces solver.maxColumnBodies solver.maxHertz
		solver.maxImpulseSweeps solver.maxPushSpeed solver.maxSplitIsland solver.maxSplits
		joint.maxResponding solver.maxBlocked solver.maxClusterContacts`)
}

// constants holds the expression of each constant at the top level of the product, by package.name.
type constants map[string]ast.Expr

func readConstants(t *testing.T, root fs.FS) constants {
	all := constants{}
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(path, "/")
		if err == nil && entry.IsDir() && (!slices.Contains([]string{".", "pkg", "internal"}, top) || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err == nil {
			all.add(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func (all constants) add(file *ast.File) {
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				spec := spec.(*ast.ValueSpec)
				for i, value := range spec.Values {
					all[file.Name.Name+"."+spec.Names[i].Name] = value
				}
			}
		}
	}
}

func (all constants) value(name string) constant.Value {
	if value, ok := map[string]int64{"math.MaxInt32": math.MaxInt32, "math.MaxInt": math.MaxInt, "time.Hour": int64(time.Hour)}[name]; ok {
		return constant.MakeInt64(value)
	}
	home, _, _ := strings.Cut(name, ".")
	return all.evaluate(home, all[name])
}

func (all constants) evaluate(home string, e ast.Expr) constant.Value {
	switch e := e.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.ParenExpr:
		return all.evaluate(home, e.X)
	case *ast.Ident:
		return all.value(home + "." + e.Name)
	case *ast.SelectorExpr:
		return all.value(e.X.(*ast.Ident).Name + "." + e.Sel.Name)
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok && name.Name == "min" && len(e.Args) == 2 {
			x, y := all.evaluate(home, e.Args[0]), all.evaluate(home, e.Args[1])
			if constant.Compare(x, token.LSS, y) {
				return x
			}
			return y
		}
	case *ast.BinaryExpr:
		x, y := all.evaluate(home, e.X), all.evaluate(home, e.Y)
		if e.Op == token.SHL {
			by, _ := constant.Uint64Val(constant.ToInt(y))
			return constant.Shift(x, e.Op, uint(by))
		}
		return constant.BinaryOp(x, e.Op, y)
	}
	return constant.MakeUnknown()
}

// A limit's error promises that it is documented.
func TestThePageOfLimitsHasEveryLimit(t *testing.T) {
	root := os.DirFS("../..")
	all := readConstants(t, root)
	page, err := fs.ReadFile(root, "docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := tuningConstants()
	rows := regexp.MustCompile("(?m)^\\| .+ \\| ([0-9.,e]+)( [MG]iB| h\\b)?[^|]* \\| .+ \\| `(\\w+\\.\\w+)` \\|$")
	for _, row := range rows.FindAllStringSubmatch(string(page), -1) {
		unit := constant.MakeInt64(map[string]int64{"": 1, " MiB": 1 << 20, " GiB": 1 << 30, " h": int64(time.Hour)}[row[2]])
		said := constant.BinaryOp(constant.MakeFromLiteral(strings.ReplaceAll(row[1], ",", ""), token.FLOAT, 0), token.MUL, unit)
		listed = append(listed, row[3])
		if !constant.Compare(said, token.EQL, all.value(row[3])) {
			t.Errorf("the page gives %s as %s%s, and it is %v", row[3], row[1], row[2], all.value(row[3]))
		}
	}
	limitLike := regexp.MustCompile(`\.[mM]ax[A-Z]|(Budget|Limit)$`)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if limitLike.MatchString(name) && name != "fault.Limit" && !slices.Contains(listed, name) {
			t.Errorf("docs/limits.md lacks %s, which is %v; if it is no limit, add it to the tunings", name, all.value(name))
		}
	}
}
