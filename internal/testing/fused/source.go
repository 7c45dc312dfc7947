package fused

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
)

// inexact reports whether the function of package math with this name may give
// different bits on different platforms, or is itself a fused multiply-add.
func inexact(name string) bool {
	switch name {
	case "Acos", "Acosh", "Asin", "Asinh", "Atan", "Atan2", "Atanh", "Cbrt", "Cos", "Cosh",
		"Erf", "Erfc", "Erfcinv", "Erfinv", "Exp", "Exp2", "Expm1", "FMA", "Gamma", "Hypot",
		"J0", "J1", "Jn", "Lgamma", "Log", "Log10", "Log1p", "Log2", "Pow",
		"Sin", "Sincos", "Sinh", "Tan", "Tanh", "Y0", "Y1", "Yn":
		return true
	}
	return false
}

// scanSource returns p's uses of inexact functions, and whether p has a function
// that must appear in its assembly. Uses are sought in the source because
// inlining erases both their names and their lines from the assembly.
func scanSource(p goPackage) (uses []Finding, hasCode bool, err error) {
	files := token.NewFileSet()
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, 0)
		if err != nil {
			return nil, false, err
		}
		for _, use := range inexactUses(file) {
			at := files.Position(use.Pos())
			uses = append(uses, Finding{Target: AnyTarget, File: at.Filename, Line: at.Line, Instruction: "math." + use.Name})
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && alwaysCompiled(f) {
				hasCode = true
			}
		}
	}
	return uses, hasCode, nil
}

// inexactUses returns the names of inexact functions that file calls or takes
// as values, under whatever name it imports package math.
func inexactUses(file *ast.File) []*ast.Ident {
	imported := map[string]bool{}
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); path != "math" {
			continue
		}
		if spec.Name == nil {
			imported["math"] = true
		} else {
			imported[spec.Name.Name] = true
		}
	}
	// The parser leaves unresolved just the names that the file does not
	// declare, which tells the package from a variable that shadows it.
	packageNames := map[ast.Expr]bool{}
	var uses []*ast.Ident
	for _, name := range file.Unresolved {
		packageNames[name] = imported[name.Name]
		if imported["."] && inexact(name.Name) {
			uses = append(uses, name)
		}
	}
	for node := range ast.Preorder(file) {
		if s, ok := node.(*ast.SelectorExpr); ok && packageNames[s.X] && inexact(s.Sel.Name) {
			uses = append(uses, s.Sel)
		}
	}
	return uses
}

// alwaysCompiled reports whether f has assembly even if nothing calls it.
func alwaysCompiled(f *ast.FuncDecl) bool {
	if f.Body == nil || f.Name.Name == "_" || f.Name.Name == "init" || f.Type.TypeParams != nil {
		return false
	}
	if f.Recv != nil {
		for node := range ast.Preorder(f.Recv) {
			switch node.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				return false
			}
		}
	}
	return true
}
