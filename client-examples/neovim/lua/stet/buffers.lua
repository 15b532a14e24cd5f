-- The buffers that the daemon knows, kept in step with it and with the disk.
local Connection = require('stet.connection')
local options = require('stet.options')
local sync = require('stet.sync')

local PAUSE_MS = 100
local MAX_BYTES = 16 * 1024 * 1024

local M = {}

--- By root.
M.connections = {}

---@class stet.Buffer
---@field buf integer
---@field path string
---@field uri string
---@field connection table
---@field version integer
---@field sent table? The state that the daemon was last sent.
---@field stamp string? The file, when the buffer last read or wrote it.
---@field flushed string? The file, at the last flush.

---@type table<integer, stet.Buffer>
local attached = {}

function M.get(buf)
  return attached[buf]
end

function M.of(connection)
  return vim.tbl_filter(function(buffer)
    return buffer.connection == connection
  end, vim.tbl_values(attached))
end

function M.find(uri)
  return vim.iter(vim.tbl_values(attached)):find(function(buffer)
    return buffer.uri == uri
  end)
end

function M.stamp(path)
  local stat = vim.uv.fs_stat(path)
  return stat and table.concat({ stat.mtime.sec, stat.mtime.nsec, stat.size, stat.ino }, ' ')
end

--- Without a repository, the working folder is where an agent would be started too.
local function root_of(path)
  local chosen = options.root and options.root(path)
  if chosen ~= nil then
    return chosen
  end
  local cwd = vim.fn.getcwd()
  local is_project = cwd ~= vim.uv.os_homedir() and cwd ~= vim.fs.dirname(cwd) and vim.fs.relpath(cwd, path)
  return vim.fs.root(path, '.git') or (is_project and cwd) or vim.fs.dirname(path)
end

local function is_shareable(buf, path)
  return vim.api.nvim_buf_is_loaded(buf)
    and vim.bo[buf].buftype == ''
    and not vim.bo[buf].binary
    and path ~= ''
    and not path:find('^%a[%w+.-]+://')
    and not path:find('[/\\]%.git[/\\]')
    and vim.fn.isdirectory(path) == 0
    and vim.fn.getfsize(path) <= MAX_BYTES
end

function M.sync_soon(buf)
  local buffer = attached[buf]
  if buffer then
    buffer.timer:start(PAUSE_MS, 0, vim.schedule_wrap(function()
      if attached[buf] == buffer then
        sync.send(buffer)
      end
    end))
  end
end

--- Tells the daemon that the buffer is what its file holds.
function M.agree(buffer)
  buffer.stamp = M.stamp(buffer.path)
  sync.send(buffer)
  buffer.connection:notify('textDocument/didSave', { textDocument = { uri = buffer.uri } })
end

function M.connect(root, handlers)
  M.connections[root] = M.connections[root]
    or Connection.new(root, handlers, function(connection)
      vim.tbl_map(sync.open, M.of(connection))
      handlers.connected(connection)
    end)
  M.connections[root]:start()
  return M.connections[root]
end

--- With no file open, the person may still want to hear of edits in the repository that they started in.
function M.connect_here(handlers)
  -- An earlier `setup` may have connected, with other options.
  for root, connection in pairs(M.connections) do
    if #M.of(connection) == 0 then
      M.connections[root] = nil
      connection:stop()
    end
  end
  local cwd = vim.fn.getcwd()
  local root = vim.fs.root(cwd, '.git') and root_of(vim.fs.joinpath(cwd, '.'))
  if root then
    M.connect(root, handlers).is_kept = true
  end
end

function M.attach(buf, handlers)
  local path = vim.api.nvim_buf_get_name(buf)
  if attached[buf] and attached[buf].path == path then
    return M.agree(attached[buf])
  end
  M.detach(buf)
  local root = is_shareable(buf, path) and root_of(vim.uv.fs_realpath(path) or path)
  if not root or vim.fn.isdirectory(root) == 0 then
    return
  end
  local buffer = {
    buf = buf,
    path = path,
    uri = vim.uri_from_fname(path),
    connection = M.connect(root, handlers),
    version = 0,
    stamp = M.stamp(path),
    timer = vim.uv.new_timer(),
  }
  attached[buf] = buffer
  sync.watch(buffer, function()
    return attached[buf] == buffer
  end)
  sync.open(buffer)
end

function M.detach(buf)
  local buffer = attached[buf]
  if not buffer then
    return
  end
  attached[buf] = nil
  buffer.timer:close()
  local connection = buffer.connection
  connection:notify('textDocument/didClose', { textDocument = { uri = buffer.uri } })
  -- `:edit` unloads a buffer and loads it again at once.
  vim.schedule(function()
    local is_wanted = connection.is_kept or #M.of(connection) > 0 or next(connection.unreviewed) ~= nil
    if not is_wanted and M.connections[connection.root] == connection then
      M.connections[connection.root] = nil
      connection:stop()
    end
  end)
end

--- After `:file`, which gives the buffer a file that it has not read.
function M.renamed(buf, handlers)
  local before = attached[buf]
  if not before or before.path ~= vim.api.nvim_buf_get_name(buf) then
    M.attach(buf, handlers)
  end
  if attached[buf] and attached[buf] ~= before then
    attached[buf].stamp = attached[buf].stamp and 'unread'
  end
end

--- After the person's own `:write`.
function M.written(buf, handlers)
  local bo = vim.bo[buf]
  -- 'fixendofline' has given the file a final newline that the buffer does not know of.
  if attached[buf] and bo.fixendofline and not bo.endofline and not bo.binary then
    bo.endofline = true
  end
  M.attach(buf, handlers)
end

--- Unlike `:edit`, this keeps folds. Unlike 'autoread', it detects the endings and the encoding afresh.
local function reload(buf)
  local autoread = vim.bo[buf].autoread
  local choice = vim.api.nvim_create_autocmd('FileChangedShell', { buffer = buf, command = "let v:fcs_choice = 'edit'" })
  vim.bo[buf].autoread = false
  pcall(vim.cmd, 'silent checktime ' .. buf)
  vim.api.nvim_del_autocmd(choice)
  vim.cmd(autoread == nil and 'set autoread<' or autoread and 'setlocal autoread' or 'setlocal noautoread')
end

--- Reloads an unmodified buffer that is behind its file.
function M.catch_up(buffer)
  local buf, stamp = buffer.buf, M.stamp(buffer.path)
  if vim.bo[buf].modified or not stamp or stamp == buffer.stamp then
    return
  end
  local readonly = vim.bo[buf].readonly
  pcall(vim.api.nvim_buf_call, buf, function()
    -- `:checktime` would prompt about a file that was not there before.
    if buffer.stamp then
      reload(buf)
    else
      vim.cmd('silent edit!')
    end
  end)
  vim.bo[buf].readonly = readonly
end

return M
