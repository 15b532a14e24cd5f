// Lists the identifiers of each text, by go/scanner.
package main

import (
	"bytes"
	"encoding/json"
	"go/scanner"
	"go/token"
	"io"
	"os"
)

func identifiers(text []byte) []string {
	var reader scanner.Scanner
	reader.Init(token.NewFileSet().AddFile("a.go", -1, len(text)), text, nil, 0)
	names := []string{}
	for _, kind, word := reader.Scan(); kind != token.EOF; _, kind, word = reader.Scan() {
		if kind == token.IDENT {
			names = append(names, word)
		}
	}
	if reader.ErrorCount > 0 {
		return nil
	}
	return names
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	texts := bytes.Split(input, []byte{0})
	output := json.NewEncoder(os.Stdout)
	for _, text := range texts[:len(texts)-1] {
		output.Encode(identifiers(text))
	}
}
