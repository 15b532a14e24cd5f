-- Shows for a moment which lines an edit changed, and who made it.
local options = require('stet.options')

local namespace = vim.api.nvim_create_namespace('stet')
local MAX_PLACES = 500

local M = { namespace = namespace }

--- By buffer: the set of the marks that are still shown.
local shown = {}

function M.caption(author, label)
  return (('  ← %s%s'):format(author, label and ': ' .. label or ''):gsub('%c', ' '))
end

function M.clear(buf)
  for mark in pairs(vim.api.nvim_buf_is_valid(buf) and shown[buf] or {}) do
    vim.api.nvim_buf_del_extmark(buf, namespace, mark)
  end
  shown[buf] = nil
end

---@param rows { row: integer, count: integer }[]
function M.show(buf, rows, author, label)
  if options.highlight_ms <= 0 then
    return
  end
  M.clear(buf)
  local current, caption = {}, M.caption(author, label)
  shown[buf] = current
  local last = vim.api.nvim_buf_line_count(buf) - 1
  local reached = -2
  for _, place in ipairs(vim.list_slice(rows, 1, MAX_PLACES)) do
    local row = math.min(place.row, last)
    local end_row = math.min(row + math.max(place.count, 1) - 1, last)
    local mark = vim.api.nvim_buf_set_extmark(buf, namespace, row, 0, {
      end_row = end_row,
      line_hl_group = place.count > 0 and 'StetEdit' or nil,
      virt_text = row > reached + 1 and { { caption, 'StetAuthor' } } or nil,
      hl_mode = 'combine',
    })
    current[mark], reached = true, end_row
  end
  vim.defer_fn(function()
    if shown[buf] == current then
      M.clear(buf)
    end
  end, options.highlight_ms)
end

--- The rows of `after` that differ from `before`.
function M.differing(before, after)
  local diff = vim.text.diff or vim.diff
  return vim.tbl_map(function(hunk)
    return { row = hunk[4] > 0 and hunk[3] - 1 or hunk[3], count = hunk[4] }
  end, diff(before, after, { result_type = 'indices' }))
end

return M
