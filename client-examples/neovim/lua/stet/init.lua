-- Shares Neovim's buffers with the stet daemon. It holds no editing logic: the daemon plans every edit.
local buffers = require('stet.buffers')
local commands = require('stet.commands')
local Connection = require('stet.connection')
local context = require('stet.context')
local handlers = require('stet.handlers')
local options = require('stet.options')
local marks = require('stet.review.marks')
local review = require('stet.review')

local M = {}

local function watch_buffers()
  local group = vim.api.nvim_create_augroup('stet', {})
  local function on(events, action)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        action(event.buf, event)
      end,
    })
  end
  on({ 'BufReadPost', 'BufNewFile' }, function(buf)
    buffers.attach(buf, handlers)
  end)
  on('BufFilePost', function(buf)
    buffers.renamed(buf, handlers)
  end)
  on('BufWritePost', function(buf, event)
    -- `:write other` leaves the buffer's own file as it was.
    if event.match == vim.api.nvim_buf_get_name(buf) then
      buffers.written(buf, handlers)
    end
  end)
  on({ 'TextChanged', 'TextChangedI', 'TextChangedP' }, buffers.sync_soon)
  on('BufUnload', function(buf)
    marks.clear(buf)
    buffers.detach(buf)
  end)
  context.watch(group)
  commands.watch(group)
end

function M.setup(given)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify('stet needs Neovim 0.11 or later.', vim.log.levels.ERROR)
  end
  given = given or {}
  vim.validate('cmd', given.cmd, 'table', true)
  vim.validate('root', given.root, 'function', true)
  vim.validate('save', given.save, function(save)
    return vim.list_contains({ 'edit', 'always', 'if-clean', 'never' }, save)
  end, true, "'edit', 'always', 'if-clean' or 'never'")
  local launch = { options.name, options.cmd }
  for name, value in pairs(given) do
    options[name] = value
  end
  -- These two are read as a connection starts, which an earlier `setup` may have done.
  if not vim.deep_equal(launch, { options.name, options.cmd }) then
    for _, connection in pairs(buffers.connections) do
      connection:stop()
      connection:start()
    end
  end

  vim.api.nvim_set_hl(0, 'StetEdit', { link = 'DiffAdd', default = true })
  vim.api.nvim_set_hl(0, 'StetOld', { link = 'DiffDelete', default = true })
  vim.api.nvim_set_hl(0, 'StetMatch', { link = 'Search', default = true })
  vim.api.nvim_set_hl(0, 'StetAuthor', { link = 'DiagnosticInfo', default = true })
  vim.api.nvim_create_user_command('Stet', commands.run, {
    nargs = '*',
    range = true,
    bang = true,
    complete = commands.complete,
    desc = "Review agents' changes, and search or edit by structure",
  })
  watch_buffers()
  if vim.fn.executable(options.cmd[1]) == 0 then
    Connection.warn(options.cmd[1] .. ' is not on the PATH')
  end
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if not buffers.get(buf) then
      buffers.attach(buf, handlers)
    end
  end
  -- An editor that was started for one file, such as git's message, has no use for the rest of the repository.
  if vim.fn.argc() == 0 or vim.fn.isdirectory(vim.fn.argv(0)) == 1 then
    buffers.connect_here(handlers)
  end
end

--- For a status line: the number of changes that await review, or nothing.
function M.status()
  local count, words = review.count(), {}
  words[#words + 1] = count > 0 and count .. ' to review' or nil
  words[#words + 1] = options.follow and 'following' or nil
  return #words > 0 and 'stet: ' .. table.concat(words, ', ') or ''
end

return M
