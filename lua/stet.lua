-- For plugin managers, which load a repository's `lua/`. The plugin itself is in client-examples/neovim.
local repository = vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2)))
local plugin = vim.fs.joinpath(repository, 'client-examples', 'neovim')
vim.opt.runtimepath:append(plugin)
return dofile(vim.fs.joinpath(plugin, 'lua', 'stet', 'init.lua'))
