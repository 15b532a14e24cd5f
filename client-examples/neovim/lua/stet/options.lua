-- The options in force. `setup` writes over these defaults.
return {
  cmd = { 'stet', 'lsp' },
  name = 'Neovim',
  ---@type 'edit'|'always'|'if-clean'|'never'
  save = 'edit',
  review = true,
  follow = false,
  highlight_ms = 3000,
  ---@type nil|fun(path: string): string|false|nil
  root = nil,
}
