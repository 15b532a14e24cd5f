-- A buffer and its file: saving it, taking the daemon's write for a save, and following a move.
local buffers = require('stet.buffers')
local sync = require('stet.sync')
local text = require('stet.text')

local api = vim.api

local M = {}

local function tell_language_servers(buf)
  for _, client in ipairs(vim.lsp.get_clients({ bufnr = buf, method = 'textDocument/didSave' })) do
    local with_text = vim.tbl_get(client.server_capabilities, 'textDocumentSync', 'save', 'includeText')
    client:notify('textDocument/didSave', {
      textDocument = { uri = vim.uri_from_bufnr(buf) },
      text = with_text and text.of(buf) or nil,
    })
  end
end

--- Writes exactly the buffer: no formatter runs, and no newline is added. Gives the problem, if it cannot.
function M.save(buffer)
  local buf = buffer.buf
  if not text.is_unicode(buf) and not text.is_encodable(buf, text.of(buf)) then
    return ('The buffer holds a character that %s lacks.'):format(vim.bo[buf].fileencoding)
  end
  local fix = vim.bo[buf].fixendofline
  vim.bo[buf].fixendofline = false
  local ok, err = pcall(api.nvim_buf_call, buf, function()
    vim.cmd('silent noautocmd lockmarks write!')
  end)
  vim.bo[buf].fixendofline = fix
  if not ok then
    return tostring(err):match('E%d+:[^\n]*') or tostring(err)
  end
  buffers.agree(buffer)
  pcall(tell_language_servers, buf)
end

--- Whether `:write` would run somebody's BufWriteCmd, as for a file that a plugin converts.
local function has_writer(buf)
  local path = api.nvim_buf_get_name(buf)
  return vim.iter(api.nvim_get_autocmds({ event = 'BufWriteCmd' })):any(function(autocmd)
    if autocmd.buflocal then
      return autocmd.buffer == buf
    end
    local subject = autocmd.pattern:find('/') and path or vim.fs.basename(path)
    return vim.regex(vim.fn.glob2regpat(autocmd.pattern)):match_str(subject) ~= nil
  end)
end

--- Has Neovim note the file's time as if it had saved, so that neither `:write` nor `:checktime` asks about it.
--- No function does that, but a write whose BufWriteCmd writes nothing does.
local function pretend_to_write(buf)
  if has_writer(buf) then
    return
  end
  local is_intercepted = false
  local writer = api.nvim_create_autocmd('BufWriteCmd', {
    buffer = buf,
    callback = function()
      vim.bo[buf].modified = not is_intercepted
      is_intercepted = true
    end,
  })
  local readonly, trial = vim.bo[buf].readonly, vim.fn.tempname()
  pcall(api.nvim_buf_call, buf, function()
    -- Where autocommands are ignored or blocked, the write is a real one. So it is tried on another file first.
    vim.cmd('silent keepalt lockmarks write! ' .. vim.fn.fnameescape(trial))
    if is_intercepted then
      vim.cmd('silent lockmarks write!')
    end
  end)
  os.remove(trial)
  vim.bo[buf].readonly = readonly
  api.nvim_del_autocmd(writer)
end

--- After the daemon has written the file. What the person has typed and not saved stays unsaved.
function M.adopt(buffer, written)
  local buf, stat = buffer.buf, vim.uv.fs_stat(buffer.path)
  local mtime = stat and stat.mtime.sec * 1000 + stat.mtime.nsec / 1e6
  if not stat or stat.size ~= written.size or math.abs(mtime - written.mtime) > 1.5 then
    return
  end
  local is_saved = written.version == buffer.version and sync.is_current(buffer)
  -- Marked as modified first, so that every earlier state of the undo tree counts as unsaved afterwards.
  vim.bo[buf].modified = true
  pretend_to_write(buf)
  vim.bo[buf].modified = not is_saved
  buffer.stamp = buffers.stamp(buffer.path)
  if is_saved then
    if vim.bo[buf].undofile then
      pcall(api.nvim_buf_call, buf, function()
        vim.cmd('silent wundo ' .. vim.fn.fnameescape(vim.fn.undofile(buffer.path)))
      end)
    end
    pcall(tell_language_servers, buf)
  end
end

--- Gives a buffer its file's new name. Gives the problem, if it cannot.
function M.follow_move(buffer, path)
  local buf, old_path = buffer.buf, buffer.path
  local ok, err = pcall(api.nvim_buf_call, buf, function()
    vim.cmd('silent keepalt file ' .. vim.fn.fnameescape(vim.fn.fnamemodify(path, ':.')))
    if not vim.bo[buf].modified then
      vim.cmd('silent edit!')
    end
  end)
  for _, other in ipairs(api.nvim_list_bufs()) do
    if other ~= buf and api.nvim_buf_get_name(other) == old_path and not api.nvim_buf_is_loaded(other) then
      api.nvim_buf_delete(other, {})
    end
  end
  return not ok and (tostring(err):match('E%d+:[^\n]*') or tostring(err)) or nil
end

return M
