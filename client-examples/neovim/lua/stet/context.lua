-- Where the person is, and what their editor shows them: the answer to `stet/context`.
local buffers = require('stet.buffers')
local sync = require('stet.sync')

local api = vim.api

local SEVERITIES = { 'error', 'warning', 'information', 'hint' }
local VISUAL = '^[vV\22sS\19]'

local M = {}

--- The window of the shared buffer that the person left last. They may be in a terminal now, talking to the agent.
local last_window
--- The selection that they left last, which counts until the cursor moves or the text changes.
local left_selection

local function position(buf, line, byte)
  local content = api.nvim_buf_get_lines(buf, line - 1, line, false)[1] or ''
  return { line = line - 1, character = vim.str_utfindex(content, 'utf-16', math.min(byte, #content), false) }
end

--- A block counts from its first corner to its last.
local function range_between(buf, one, other, kind)
  local spans = vim.fn.getregionpos(one, other, { type = kind:find('[VS]') and 'V' or 'v' })
  local first, last = spans[1][1], spans[#spans][2]
  if kind:find('[VS]') then
    return { start = { line = first[2] - 1, character = 0 }, ['end'] = { line = last[2], character = 0 } }
  end
  return { start = position(buf, first[2], math.max(0, first[3] - 1)), ['end'] = position(buf, last[2], last[3]) }
end

local function place_in(window)
  local buf = api.nvim_win_get_buf(window)
  return { buf, api.nvim_buf_get_changedtick(buf), api.nvim_win_get_cursor(window) }
end

function M.watch(group)
  api.nvim_create_autocmd('WinLeave', {
    group = group,
    callback = function(event)
      last_window = buffers.get(event.buf) and api.nvim_get_current_win() or last_window
    end,
  })
  api.nvim_create_autocmd('ModeChanged', {
    group = group,
    pattern = '[vV\22]*:[nc]*',
    callback = function(event)
      local ok, range = pcall(range_between, event.buf, vim.fn.getpos("'<"), vim.fn.getpos("'>"), vim.fn.visualmode())
      left_selection = ok and { range = range, place = place_in(0) } or nil
    end,
  })
end

local function selection_in(window)
  local mode = api.nvim_get_mode().mode
  if window == api.nvim_get_current_win() and mode:find(VISUAL) then
    return range_between(api.nvim_win_get_buf(window), vim.fn.getpos('v'), vim.fn.getpos('.'), mode)
  end
  return left_selection and vim.deep_equal(left_selection.place, place_in(window)) and left_selection.range or nil
end

local function diagnostics_of(connection)
  local all = {}
  for _, buffer in ipairs(buffers.of(connection)) do
    for _, found in ipairs(vim.diagnostic.get(buffer.buf)) do
      all[#all + 1] = {
        uri = buffer.uri,
        lines = { found.lnum, found.end_lnum or found.lnum },
        severity = SEVERITIES[found.severity],
        message = found.message,
        source = found.source,
      }
    end
  end
  return all
end

function M.of(connection)
  local context = { diagnostics = diagnostics_of(connection) }
  local window = buffers.get(api.nvim_get_current_buf()) and api.nvim_get_current_win() or last_window
  local buffer = window and api.nvim_win_is_valid(window) and buffers.get(api.nvim_win_get_buf(window))
  if buffer and buffer.connection == connection then
    sync.send(buffer)
    context.uri = buffer.uri
    context.cursor = position(buffer.buf, unpack(api.nvim_win_get_cursor(window)))
    context.selection = selection_in(window)
  end
  return context
end

return M
