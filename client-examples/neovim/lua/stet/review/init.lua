-- The changes that await review, as the daemons last listed them, and their quickfix list.
local buffers = require('stet.buffers')
local marks = require('stet.review.marks')
local options = require('stet.options')
local sync = require('stet.sync')

local M = {}

local list_id

local function buf_of(file)
  local buffer = buffers.find(file.uri)
  return buffer and buffer.buf
end

--- Every change, in the order of paths and lines.
---@return { connection: table, file: table, hunk: table, buf: integer?, first: integer, last: integer }[]
function M.changes()
  local all = {}
  for _, connection in vim.spairs(buffers.connections) do
    for _, file in vim.spairs(connection.unreviewed) do
      local buf = buf_of(file)
      for _, hunk in ipairs(file.hunks) do
        local first, last = marks.lines_of(buf, hunk)
        all[#all + 1] = { connection = connection, file = file, hunk = hunk, buf = buf, first = first, last = last }
      end
    end
  end
  return all
end

function M.count()
  local count = 0
  for _, connection in pairs(buffers.connections) do
    for _, file in pairs(connection.unreviewed) do
      count = count + #file.hunks
    end
  end
  return count
end

local function list_items()
  return vim.tbl_map(function(change)
    local hunk = change.hunk
    local by = hunk.author .. (hunk.label and ': ' .. hunk.label or '')
    return { filename = vim.uri_to_fname(change.file.uri), lnum = change.first, text = ('%s  (%s)'):format(hunk.summary, by) }
  end, M.changes())
end

local function is_listed()
  return list_id ~= nil and vim.fn.getqflist({ id = list_id }).id == list_id
end

--- Makes the changes the current quickfix list. It stays up to date.
function M.list()
  if not is_listed() or vim.fn.getqflist({ id = 0 }).id ~= list_id then
    vim.fn.setqflist({}, ' ', { title = 'stet: unreviewed changes', items = list_items() })
    list_id = vim.fn.getqflist({ id = 0 }).id
  end
end

--- Whether the current window shows the list, whose lines are then those of `changes`.
function M.is_in_list()
  return vim.fn.win_gettype() == 'quickfix' and vim.fn.getqflist({ id = 0 }).id == list_id
end

local function refresh_list()
  if is_listed() then
    local items = list_items()
    local index = math.min(vim.fn.getqflist({ id = list_id, idx = 0 }).idx, #items)
    vim.fn.setqflist({}, 'r', { id = list_id, items = items, idx = index > 0 and index or nil })
  end
end

--- Takes the daemon's word on some files, or with `is_all` on every one.
function M.update(connection, files, is_all)
  local given = {}
  for _, file in ipairs(files) do
    given[file.path] = file
  end
  for path, file in pairs(is_all and connection.unreviewed or {}) do
    given[path] = given[path] or { uri = file.uri, hunks = {} }
  end
  for path, file in pairs(given) do
    connection.unreviewed[path] = #file.hunks > 0 and file or nil
    local buffer = buffers.find(file.uri)
    -- Lines that were counted before the latest typing are passed over. The daemon sends them again.
    if buffer and (#file.hunks == 0 or (file.version == buffer.version and sync.is_current(buffer))) then
      marks.draw(buffer.buf, options.review and file.hunks or {})
    elseif buffer then
      buffers.sync_soon(buffer.buf)
    end
  end
  refresh_list()
  vim.cmd('redrawstatus!')
end

return M
