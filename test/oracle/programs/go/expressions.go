// Gives each text's tree as a hash, without its parentheses, by go/parser.
// After a first `?`, it lists the calls and operations too.
package main

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"strings"
)

type object = map[string]any

// A new file set starts at 1, which is the place of the text after its first character.
func span(node ast.Node) object { return object{"from": int(node.Pos()), "to": int(node.End())} }

func siteOf(node ast.Node, above []ast.Node) object {
	site := span(node)
	switch node := node.(type) {
	case *ast.BinaryExpr:
		site["left"] = span(node.X)
	case *ast.CallExpr:
		site["callee"] = span(node.Fun)
		if !node.Ellipsis.IsValid() {
			arguments := []object{}
			for _, one := range node.Args {
				arguments = append(arguments, span(one))
			}
			site["arguments"] = arguments
		}
		if member, ok := node.Fun.(*ast.SelectorExpr); ok {
			site["receiver"] = span(member.X)
		}
		if statement, ok := above[len(above)-1].(*ast.ExprStmt); ok {
			switch above[len(above)-2].(type) {
			case *ast.BlockStmt, *ast.CaseClause:
				site["statement"] = span(statement)
			}
		}
	default:
		return nil
	}
	return site
}

func describe(given string) any {
	file, err := parser.ParseFile(token.NewFileSet(), "a.go", given[1:], parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	shape := sha1.New()
	sites := []object{}
	var above []ast.Node
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil {
			if _, grouped := above[len(above)-1].(*ast.ParenExpr); !grouped {
				fmt.Fprint(shape, ")")
			}
			above = above[:len(above)-1]
			return true
		}
		switch node := node.(type) {
		case *ast.ParenExpr:
		case *ast.Ident:
			fmt.Fprint(shape, "(", node.Name)
		case *ast.BasicLit:
			fmt.Fprint(shape, "(", node.Value)
		case *ast.BinaryExpr:
			fmt.Fprint(shape, "(", node.Op)
		case *ast.UnaryExpr:
			fmt.Fprint(shape, "(", node.Op)
		default:
			fmt.Fprintf(shape, "(%T", node)
		}
		if given[0] == '?' {
			if site := siteOf(node, above); site != nil {
				sites = append(sites, site)
			}
		}
		above = append(above, node)
		return true
	})
	return object{"shape": fmt.Sprintf("%x", shape.Sum(nil)), "sites": sites}
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	texts := strings.Split(string(input), "\x00")
	for _, text := range texts[:len(texts)-1] {
		json.NewEncoder(os.Stdout).Encode(describe(text))
	}
}
