-- Sends a buffer's text to the daemon: all of it at first, and then the lines that have changed.
local text = require('stet.text')

local api = vim.api

local M = {}

local function state_of(buf)
  return api.nvim_buf_get_changedtick(buf) .. tostring(vim.bo[buf].endofline)
end

local function mark_sent(buffer)
  buffer.sent = {
    state = state_of(buffer.buf),
    lines = api.nvim_buf_line_count(buffer.buf),
    -- How many lines at each end are still as they were sent.
    head = math.huge,
    tail = math.huge,
  }
end

--- Starts to note which lines change. `is_attached` ends that.
function M.watch(buffer, is_attached)
  api.nvim_buf_attach(buffer.buf, false, {
    on_lines = function(_, buf, _, first, _, last)
      local sent = buffer.sent
      if sent then
        sent.head = math.min(sent.head, first)
        sent.tail = math.min(sent.tail, math.max(0, api.nvim_buf_line_count(buf) - last))
      end
      return not is_attached()
    end,
    on_reload = function()
      M.forget(buffer)
    end,
  })
end

--- Has the next change carry the whole text.
function M.forget(buffer)
  buffer.sent = nil
end

function M.is_current(buffer)
  return buffer.sent ~= nil and buffer.sent.state == state_of(buffer.buf)
end

function M.open(buffer)
  local buf = buffer.buf
  mark_sent(buffer)
  buffer.connection:notify('textDocument/didOpen', {
    textDocument = { uri = buffer.uri, languageId = vim.bo[buf].filetype, version = buffer.version, text = text.of(buf) },
  })
end

local function change_of(buffer)
  local buf, sent = buffer.buf, buffer.sent
  if not sent then
    return { text = text.of(buf) }
  end
  local count = api.nvim_buf_line_count(buf)
  -- The last line goes with any change that reaches it or touches no line, since it carries the final newline.
  local shared = math.min(sent.lines, count)
  local head = math.min(sent.head, shared - 1)
  local eol_changed = not vim.endswith(sent.state, tostring(vim.bo[buf].endofline))
  local tail = eol_changed and 0 or math.min(sent.tail, shared - 1 - head)
  return {
    range = { start = { line = head, character = 0 }, ['end'] = { line = sent.lines - tail, character = 0 } },
    text = text.of(buf, head, count - tail),
  }
end

function M.send(buffer)
  if buffer.connection.ready and not M.is_current(buffer) then
    local change = change_of(buffer)
    mark_sent(buffer)
    buffer.version = buffer.version + 1
    buffer.connection:notify('textDocument/didChange', {
      textDocument = { uri = buffer.uri, version = buffer.version },
      contentChanges = { change },
    })
  end
end

return M
