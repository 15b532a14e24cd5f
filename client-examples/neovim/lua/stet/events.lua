-- What follows a transaction: buffers follow their files, the person is told, and `User StetEdit` fires.
local buffers = require('stet.buffers')
local dialog = require('stet.dialog')
local files = require('stet.files')
local options = require('stet.options')

local api = vim.api

local M = {}

local function is_ordinary(window)
  return vim.bo[api.nvim_win_get_buf(window)].buftype == '' and api.nvim_win_get_config(window).relative == ''
end

--- A window that the person is typing in is left alone, or their next key would go to another place.
local function show(file)
  local current = api.nvim_get_current_win()
  local window = is_ordinary(current) and current or vim.iter(api.nvim_tabpage_list_wins(0)):find(is_ordinary)
  if not window or (window == current and api.nvim_get_mode().mode ~= 'n') then
    return
  end
  pcall(api.nvim_win_call, window, function()
    local buf = vim.uri_to_bufnr(file.uri)
    vim.bo[buf].buflisted = true
    vim.cmd('silent hide buffer ' .. buf)
    vim.cmd(('normal! %dG^zvzz'):format(file.line))
  end)
end

local function follow_file(file, author)
  local moved = file.from and buffers.find(file.from)
  if moved then
    local problem = files.follow_move(moved, vim.uri_to_fname(file.uri))
    dialog.mention(('%s moved this file to %s. %s'):format(author, file.path, problem or ''), problem and vim.log.levels.WARN)
  elseif file.kind == 'deleted' and buffers.find(file.uri) then
    dialog.mention(('%s deleted %s.'):format(author, file.path), vim.log.levels.WARN)
  end
end

function M.edited(params)
  local hidden = vim.tbl_filter(function(file)
    local buffer = buffers.find(file.from or file.uri)
    return not buffer or vim.fn.bufwinid(buffer.buf) == -1
  end, params.files)
  if params.agent and #hidden > 0 and not options.follow then
    local what = #params.files == 1 and params.files[1].path or #params.files .. ' files'
    dialog.mention(('%s changed %s. See :Stet review'):format(params.author, what))
  end
  for _, file in ipairs(params.files) do
    follow_file(file, params.author)
  end
  local first = vim.iter(params.files):find(function(file)
    return file.kind ~= 'deleted'
  end)
  if params.agent and options.follow and first then
    show(first)
  end
  api.nvim_exec_autocmds('User', { pattern = 'StetEdit', data = params, modeline = false })
end

return M
