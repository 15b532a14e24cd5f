-- Shows a pattern's matches, and what they would become, while it is being typed.
local text = require('stet.text')

local api = vim.api

local namespace = api.nvim_create_namespace('stet.live')
local MAX_MATCHES, PLENTY = 2000, 1000000

local M = {}

local function draw_matches(buf, result)
  for _, match in ipairs(result.matches) do
    local from, to = match.range.start, match.range['end']
    api.nvim_buf_set_extmark(buf, namespace, from.line, text.byte_column(buf, from), {
      end_row = to.line,
      end_col = text.byte_column(buf, to),
      hl_group = 'StetMatch',
      strict = false,
    })
  end
end

--- Colours the lines that a diff removes, and shows those that it adds below them.
local function draw_diff(buf, result)
  local row, added, last = nil, {}, api.nvim_buf_line_count(buf) - 1
  local function show_added()
    if #added > 0 then
      local at = math.min(math.max(row - 1, 0), last)
      api.nvim_buf_set_extmark(buf, namespace, at, 0, { virt_lines = added, virt_lines_above = row == 0 })
      added = {}
    end
  end
  for line in vim.gsplit(result.diff or '', '\n') do
    local sign, start = line:sub(1, 1), tonumber(line:match('^@@ %-(%d+)'))
    if row and sign == '+' then
      added[#added + 1] = { { line:sub(2):gsub('\t', (' '):rep(vim.bo[buf].tabstop)), 'StetEdit' } }
    elseif start or (row and sign ~= '\\') then
      show_added()
      if sign == '-' then
        api.nvim_buf_set_extmark(buf, namespace, math.min(row, last), 0, { line_hl_group = 'StetOld' })
      end
      row = start and math.max(start - 1, 0) or row + 1
    end
  end
end

--- A preview in one buffer. `show` takes a target or a whole edit, and `close` ends it.
function M.new(buffer)
  local buf, connection = buffer.buf, buffer.connection
  local wanted, is_asking, is_closed

  local function clear()
    if api.nvim_buf_is_valid(buf) then
      api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
    end
  end

  -- One request at a time, for the latest text. A half-typed pattern is often refused, which shows nothing.
  local function ask()
    local edit = wanted
    local method, params, draw = 'stet/edit', { edits = { edit }, dryRun = true, force = true }, draw_diff
    if not edit.newText then
      method, draw = 'stet/locate', draw_matches
      params = vim.tbl_extend('force', edit, { limit = MAX_MATCHES, budget = PLENTY })
      params.version = nil
    end
    is_asking = true
    connection:request(method, params, function(_, result)
      is_asking = false
      if is_closed or not connection.ready or not api.nvim_buf_is_loaded(buf) then
        return
      end
      clear()
      if result then
        draw(buf, result)
      end
      vim.cmd.redraw()
      if wanted ~= edit then
        ask()
      end
    end)
  end

  return {
    show = function(edit)
      wanted = edit
      if connection.ready and not is_asking then
        ask()
      end
    end,
    close = function()
      is_closed = true
      clear()
    end,
  }
end

return M
