// Lists the declarations of each text, by go/parser.
package main

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
)

func declarations(text []byte) []map[string]any {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "a.go", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	found := []map[string]any{}
	offset := func(at token.Pos) int { return files.File(at).Offset(at) }
	add := func(names []*ast.Ident, node ast.Node, comments *ast.CommentGroup) {
		if len(names) != 1 {
			return
		}
		doc := ""
		if comments != nil {
			doc = string(text[offset(comments.Pos()):offset(comments.End())])
		}
		found = append(found, map[string]any{
			"name": names[0].Name, "from": offset(node.Pos()), "to": offset(node.End()), "doc": doc,
		})
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add([]*ast.Ident{node.Name}, node, node.Doc)
			return false
		case *ast.FuncType, *ast.FuncLit:
			return false
		case *ast.Field:
			add(node.Names, node, node.Doc)
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				var names []*ast.Ident
				var doc *ast.CommentGroup
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names, doc = []*ast.Ident{spec.Name}, spec.Doc
				case *ast.ValueSpec:
					names, doc = spec.Names, spec.Doc
				}
				if node.Lparen.IsValid() {
					add(names, spec, doc)
				} else {
					add(names, node, node.Doc)
				}
			}
		}
		return true
	})
	return found
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	texts := bytes.Split(input, []byte{0})
	output := json.NewEncoder(os.Stdout)
	for _, text := range texts[:len(texts)-1] {
		output.Encode(declarations(text))
	}
}
