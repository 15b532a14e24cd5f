-- `:Stet` and its subcommands.
local buffers = require('stet.buffers')
local dialog = require('stet.dialog')
local live = require('stet.live')
local patterns = require('stet.commands.patterns')
local review = require('stet.commands.review')

local PLENTY = dialog.PLENTY

local M = {}
local subcommands = vim.tbl_extend('error', patterns, review)

local function request(buffer, method, params)
  return dialog.request(buffer.connection, 'stet/' .. method, params)
end

local function flatten(items, depth, into)
  for _, item in ipairs(items) do
    item.depth = depth
    into[#into + 1] = item
    flatten(item.children or {}, depth + 1, into)
  end
  return into
end

local function outline_of(buffer)
  local outline = request(buffer, 'outline', { uri = buffer.uri, depth = 99, budget = PLENTY })
  return flatten(outline.items, 0, {}), outline.version
end

function subcommands.outline(call)
  local items = outline_of(call.buffer)
  if #items == 0 then
    return dialog.say('This file has no outline.')
  end
  local chosen = dialog.pick('Outline', items, function(item)
    return ('%s%s  (%s, line %d)'):format(('  '):rep(item.depth), item.name, item.kind, item.lines[1])
  end)
  vim.cmd(('normal! %dG^zv'):format(chosen.lines[1]))
end

local function choose_table(items, line)
  local tables = vim.tbl_filter(function(item)
    return item.columns ~= nil and item.rows > 0
  end, items)
  local here = vim.iter(tables):find(function(item)
    return item.lines[1] <= line and line <= item.lines[2]
  end)
  if here or #tables <= 1 then
    return here or tables[1]
  end
  return dialog.pick('Table', tables, function(item)
    return ('line %d: %s'):format(item.lines[1], table.concat(item.columns, ' | '))
  end)
end

function subcommands.cell(call)
  local buffer, argument = call.buffer, call.argument
  local line = vim.fn.line('.')
  local items, version = outline_of(buffer)
  local grid = choose_table(items, line)
  if not grid then
    return dialog.say('This file has no table with rows.')
  end
  local edit = { uri = buffer.uri, table = '', within = { lines = grid.lines } }
  local rows = request(buffer, 'read', vim.tbl_extend('error', edit, { budget = PLENTY })).rows
  edit.row = line - grid.lines[1] - 1
  if not rows[edit.row] then
    edit.row = dialog.pick('Row', vim.fn.range(1, #rows), function(row)
      return vim.fn.getbufoneline(buffer.buf, grid.lines[1] + 1 + row)
    end)
  end
  local column = argument or dialog.pick('Column', grid.columns, tostring)
  edit.set, edit.version = { [column] = dialog.input(column .. ': ', rows[edit.row][column]) }, version
  dialog.report('Changed', request(buffer, 'edit', { edits = { edit }, rebase = true, label = 'set ' .. column }))
end

--- The history's times are in UTC.
local function local_time(iso)
  local year, month, day, hour, min = iso:match('^(%d+)-(%d+)-(%d+)T(%d+):(%d+)')
  local as_local = os.time({ year = year, month = month, day = day, hour = hour, min = min, isdst = false })
  return os.date('%Y-%m-%d %H:%M', as_local + os.difftime(as_local, os.time(os.date('!*t', as_local))))
end

local function describe(transaction)
  return ('%s  %s  %s  %s%s'):format(
    local_time(transaction.time),
    transaction.author,
    transaction.label or transaction.id,
    table.concat(transaction.files, ', ', 1, math.min(#transaction.files, 3)),
    transaction.undone and '  (undone)' or ''
  )
end

function subcommands.history(call)
  local buffer, everywhere = call.buffer, call.everywhere
  local transactions = request(buffer, 'history', { uri = not everywhere and buffer.uri or nil, limit = 50 }).transactions
  if #transactions == 0 then
    return dialog.say('The history is empty.')
  end
  local id = dialog.pick('Undo which transaction?', transactions, describe).id
  dialog.confirm(request(buffer, 'undo', { transaction = id, dryRun = true, budget = PLENTY }).diff or '')
  dialog.report('Undid the edit of', request(buffer, 'undo', { transaction = id }))
end

function subcommands.undo(call)
  local buffer, argument = call.buffer, call.argument
  local transactions = request(buffer, 'history', { uri = buffer.uri, limit = 1000 }).transactions
  local latest = vim.iter(transactions):find(function(transaction)
    return not transaction.undone and not transaction.undoes
  end)
  if not argument and not latest then
    return dialog.say('This file has no transaction to undo.')
  end
  dialog.report('Undid the edit of', request(buffer, 'undo', { transaction = argument or latest.id }))
end

function subcommands.restart(call)
  call.buffer.connection:stop()
  call.buffer.connection:start()
end

---@class stet.Call
---@field buffer stet.Buffer?
---@field argument string?
---@field everywhere boolean
---@field line1 integer
---@field line2 integer
---@field lines integer[]? The range, if one was given.

function M.run(command)
  local name, argument = command.args:match('^(%S*)%s*(.*)$')
  name = name == '' and 'review' or name
  local buffer = buffers.get(vim.api.nvim_get_current_buf())
  if not subcommands[name] then
    return dialog.say(('There is no :Stet %s. See :help :Stet'):format(name), vim.log.levels.WARN)
  elseif not buffer and not review[name] then
    return dialog.say('This buffer is not a file that stet shares.', vim.log.levels.WARN)
  end
  coroutine.wrap(subcommands[name])({
    buffer = buffer,
    argument = argument ~= '' and argument or nil,
    everywhere = command.bang,
    line1 = command.line1,
    line2 = command.line2,
    lines = command.range > 0 and { command.line1, command.line2 } or nil,
  })
end

function M.complete(typed, line)
  local name = line:match('Stet!?%s+(%S+)%s')
  if name == 'locate' or name == 'replace' then
    return dialog.ellipsis(typed)
  end
  local candidates = not name and vim.fn.sort(vim.tbl_keys(subcommands)) or {}
  if name == 'keep' or name == 'revert' then
    candidates = { 'file', 'all' }
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, typed)
  end, candidates)
end

--- Shows the matches of a pattern that is being typed after `:Stet locate` or `:Stet replace`.
function M.watch(group)
  local preview
  vim.api.nvim_create_autocmd({ 'CmdlineChanged', 'CmdlineLeave' }, {
    group = group,
    pattern = ':',
    callback = function(event)
      local name, pattern = vim.fn.getcmdline():match('^[^%s]*Stet!?%s+(%a+)%s+(.+)$')
      local buffer = buffers.get(event.buf)
      if event.event == 'CmdlineChanged' and buffer and (name == 'locate' or name == 'replace') then
        preview = preview or live.new(buffer)
        preview.show({ uri = buffer.uri, pattern = pattern })
      elseif preview then
        preview.close()
        preview = nil
      end
    end,
  })
end

return M
