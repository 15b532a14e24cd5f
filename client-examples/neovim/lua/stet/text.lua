-- A buffer as one string, and edits to that string. Neovim keeps lines and an 'endofline' flag instead.
local api = vim.api

local anchors = api.nvim_create_namespace('stet.marks')

local M = {}

local function line_at(buf, row)
  return api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ''
end

--- An empty buffer and one that holds a single newline both show one blank line.
local function has_final_newline(buf)
  if not vim.bo[buf].endofline then
    return false
  end
  return api.nvim_buf_line_count(buf) > 1 or line_at(buf, 0) ~= '' or api.nvim_buf_call(buf, vim.fn.wordcount).bytes > 0
end

--- The whole buffer, or its rows from `from` up to `to`.
function M.of(buf, from, to)
  local lines = api.nvim_buf_get_lines(buf, from or 0, to or -1, false)
  local is_inner = to ~= nil and to < api.nvim_buf_line_count(buf)
  return table.concat(lines, '\n') .. (#lines > 0 and (is_inner or has_final_newline(buf)) and '\n' or '')
end

function M.is_unicode(buf)
  local encoding = vim.bo[buf].fileencoding
  return encoding == '' or encoding:find('^utf') ~= nil or encoding:find('^ucs%-4') ~= nil
end

--- Whether the buffer's encoding can hold this text. Neovim would save another character in silence.
function M.is_encodable(buf, text)
  local encoding = vim.bo[buf].fileencoding
  if M.is_unicode(buf) or not text:find('[\128-\255]') then
    return true
  end
  local encoded = vim.iconv(text, 'utf-8', encoding)
  return encoded ~= nil and vim.iconv(encoded, encoding, 'utf-8') == text
end

function M.byte_column(buf, position)
  return vim.str_byteindex(line_at(buf, position.line), 'utf-16', position.character, false)
end

local function break_undo(buf)
  api.nvim_buf_call(buf, function()
    vim.cmd('noautocmd let &l:undolevels = &l:undolevels')
  end)
end

local function replace(buf, edit)
  local from, to = edit.range.start, edit.range['end']
  local lines = vim.split(edit.newText, '\n', { plain = true })
  local whole = from.character == 0 and to.character == 0 and lines[#lines] == ''
  if whole then
    -- Marks and folds move with their lines only when whole lines are set.
    api.nvim_buf_set_lines(buf, from.line, to.line, true, vim.list_slice(lines, 1, #lines - 1))
  else
    api.nvim_buf_set_text(buf, from.line, M.byte_column(buf, from), to.line, M.byte_column(buf, to), lines)
  end
  return #lines - (whole and 1 or 0), #lines - 1 - (to.line - from.line)
end

local function reaches_end(buf, position)
  local last = api.nvim_buf_line_count(buf) - (has_final_newline(buf) and 0 or 1)
  return position.line == last and M.byte_column(buf, position) == #line_at(buf, last)
end

--- Turns a blank last line back into 'endofline'.
local function fold_final_newline(buf)
  local last = api.nvim_buf_line_count(buf) - 1
  local blank = line_at(buf, last) == ''
  if blank then
    api.nvim_buf_set_lines(buf, last, last + 1, true, {})
  end
  vim.bo[buf].endofline = blank
end

--- Neovim deletes the marks of a line that is rewritten. Gives the function that puts them back.
local function hold_marks(buf)
  local held = {}
  for name in ('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'):gmatch('.') do
    local line, column = unpack(api.nvim_buf_get_mark(buf, name))
    if line > 0 then
      held[name] = api.nvim_buf_set_extmark(buf, anchors, line - 1, column, { strict = false, right_gravity = false })
    end
  end
  return function()
    for name, anchor in pairs(held) do
      if api.nvim_buf_get_mark(buf, name)[1] == 0 then
        local row, column = unpack(api.nvim_buf_get_extmark_by_id(buf, anchors, anchor, {}))
        api.nvim_buf_set_mark(buf, name, math.min(row + 1, api.nvim_buf_line_count(buf)), column, {})
      end
    end
    api.nvim_buf_clear_namespace(buf, anchors, 0, -1)
  end
end

--- Applies edits as one undo step.
---@return { row: integer, count: integer }[] rows Where the new text stands, from 0.
function M.edit(buf, edits)
  local at_end = #edits > 0 and reaches_end(buf, edits[#edits].range['end'])
  local rows, growths, restore_marks = {}, {}, hold_marks(buf)
  break_undo(buf)
  if at_end and has_final_newline(buf) then
    api.nvim_buf_set_lines(buf, -1, -1, true, { '' })
  end
  for i = #edits, 1, -1 do
    rows[i] = { row = edits[i].range.start.line }
    rows[i].count, growths[i] = replace(buf, edits[i])
  end
  if at_end then
    fold_final_newline(buf)
  end
  break_undo(buf)
  restore_marks()
  local shift = 0
  for i = 1, #edits do
    rows[i].row, shift = rows[i].row + shift, shift + growths[i]
  end
  return rows
end

return M
