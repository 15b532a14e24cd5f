-- `:Stet review`, `next`, `previous`, `keep`, `revert` and `follow`.
local buffers = require('stet.buffers')
local dialog = require('stet.dialog')
local options = require('stet.options')
local review = require('stet.review')

local api = vim.api

local M = {}

local NOTHING = 'No changes await review.'

local function ask(connection, params)
  local result = dialog.request(connection, 'stet/review', params)
  review.update(connection, result.files, true)
  return result.message
end

function M.review()
  for _, connection in ipairs(vim.tbl_values(buffers.connections)) do
    if connection.ready then
      ask(connection, vim.empty_dict())
    end
  end
  if review.count() == 0 then
    return dialog.say(NOTHING)
  end
  review.list()
  vim.cmd('botright copen')
end

--- Negative for a change before the cursor, in the order of the list, and positive for one after it.
local function side_of(change)
  if change.buf == api.nvim_get_current_buf() then
    return change.first - vim.fn.line('.')
  end
  return vim.uri_to_fname(change.file.uri) < api.nvim_buf_get_name(0) and -1 or 1
end

--- Goes through every file, and around at the end.
local function jump(direction)
  local changes = review.changes()
  if #changes == 0 then
    return dialog.say(NOTHING)
  end
  local first, last = 1, #changes
  if direction < 0 then
    first, last = last, first
  end
  local index = first
  for i = first, last, direction do
    if side_of(changes[i]) * direction > 0 then
      index = i
      break
    end
  end
  local change = changes[index]
  if vim.bo.buftype == 'quickfix' then
    vim.cmd.wincmd('p')
  end
  local buf = vim.uri_to_bufnr(change.file.uri)
  vim.bo[buf].buflisted = true
  vim.cmd('silent hide buffer ' .. buf)
  vim.cmd(('normal! %dG^zv'):format(change.first))
  dialog.mention(('Change %d of %d: %s'):format(index, #changes, change.hunk.summary))
end

function M.next()
  jump(1)
end

function M.previous()
  jump(-1)
end

local function chosen(call)
  local all = review.changes()
  if call.argument == 'all' then
    return all
  end
  local buf, from, to = api.nvim_get_current_buf(), call.line1, call.line2
  if review.is_in_list() then
    return not call.argument and vim.list_slice(all, from, to) or vim.tbl_filter(function(change)
      return change.file == all[from].file
    end, all)
  end
  local here = vim.tbl_filter(function(change)
    return change.buf == buf and (call.argument == 'file' or (change.first <= to and from <= change.last))
  end, all)
  -- A moved file is listed at its first line, where a hunk may be too. The hunk comes later, and is meant first.
  return (call.argument or call.lines) and here or { here[#here] }
end

local function decide(verb, done, call)
  if call.argument and call.argument ~= 'file' and call.argument ~= 'all' then
    return dialog.say(('Use :Stet %s, with file, all or nothing.'):format(verb), vim.log.levels.WARN)
  end
  local changes, ids = chosen(call), {}
  if #changes == 0 then
    return dialog.say(review.count() == 0 and NOTHING or 'No change here. See :Stet next')
  end
  for _, change in ipairs(changes) do
    ids[change.connection] = ids[change.connection] or {}
    table.insert(ids[change.connection], change.hunk.id)
  end
  local trouble
  for connection, list in pairs(ids) do
    trouble = ask(connection, { [verb] = list }) or trouble
  end
  dialog.say(trouble or ('%s %d, with %d left.'):format(done, #changes, review.count()))
end

function M.keep(call)
  decide('keep', 'Kept', call)
end

function M.revert(call)
  decide('revert', 'Reverted', call)
end

function M.follow()
  options.follow = not options.follow
  vim.cmd('redrawstatus!')
  dialog.say(options.follow and "Following agents' edits." or 'Not following.')
end

return M
