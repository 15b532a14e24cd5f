-- Draws a buffer's unreviewed changes: the new lines coloured, and the old ones above them.
local highlight = require('stet.highlight')

local api = vim.api

local MAX_HUNKS, MAX_OLD_LINES = 2000, 300

local M = {}

--- By buffer, then by the id of a hunk: its extmark.
local drawn = {}

local function old_lines(buf, old)
  local tab = (' '):rep(vim.bo[buf].tabstop)
  local shown = vim.list_slice(old, 1, MAX_OLD_LINES)
  if #old > #shown then
    shown[#shown + 1] = ('[%d more lines]'):format(#old - #shown)
  end
  return vim.tbl_map(function(line)
    return { { line:gsub('\t', tab):gsub('%z', '^@') .. (' '):rep(vim.o.columns), 'StetOld' } }
  end, shown)
end

--- Lines above the first are in view only if the window is scrolled up to them.
local function reveal_top(buf, count)
  for _, window in ipairs(vim.fn.win_findbuf(buf)) do
    api.nvim_win_call(window, function()
      if vim.fn.line('w0') == 1 then
        vim.fn.winrestview({ topfill = math.min(count, math.floor(vim.fn.winheight(0) / 2)) })
      end
    end)
  end
end

function M.clear(buf)
  for _, mark in pairs(api.nvim_buf_is_valid(buf) and drawn[buf] or {}) do
    api.nvim_buf_del_extmark(buf, highlight.namespace, mark)
  end
  drawn[buf] = nil
end

function M.draw(buf, hunks)
  M.clear(buf)
  if #hunks == 0 then
    return
  end
  highlight.clear(buf)
  drawn[buf] = {}
  local last = api.nvim_buf_line_count(buf) - 1
  for _, hunk in ipairs(vim.list_slice(hunks, 1, MAX_HUNKS)) do
    local row = math.min(hunk.line - 1, last)
    drawn[buf][hunk.id] = api.nvim_buf_set_extmark(buf, highlight.namespace, row, 0, {
      end_row = math.min(row + math.max(hunk.count, 1) - 1, last),
      line_hl_group = hunk.count > 0 and 'StetEdit' or nil,
      virt_text = { { highlight.caption(hunk.author, hunk.label), 'StetAuthor' } },
      virt_lines = old_lines(buf, hunk.old),
      virt_lines_above = hunk.line - 1 <= last,
      hl_mode = 'combine',
    })
    if hunk.line == 1 and #hunk.old > 0 then
      reveal_top(buf, #hunk.old)
    end
  end
end

--- A hunk's first and last line, from 1. Its mark has moved with what was typed since the daemon counted them.
function M.lines_of(buf, hunk)
  local mark = buf and drawn[buf] and drawn[buf][hunk.id]
  local row = mark and api.nvim_buf_get_extmark_by_id(buf, highlight.namespace, mark, {})[1]
  local first = row and row + 1 or hunk.line
  return first, first + math.max(hunk.count, 1) - 1
end

return M
