-- One `stet lsp` process for one root, started again whenever it ends.
-- It bypasses vim.lsp's clients, whose document sync does not send a buffer's own text.
local options = require('stet.options')

local FIRST_RETRY_MS, BRIEF_RETRY_MS, LAST_RETRY_MS = 50, 400, 30000
-- A process that lasted this long did not fail to start, so its successor need not wait.
local STEADY_MS = 10000

local Connection = {}
Connection.__index = Connection

local warned

--- Says once that stet cannot start, however many roots find that out.
function Connection.warn(problem)
  if not warned then
    warned = true
    vim.schedule(function()
      require('stet.dialog').mention(problem .. '. See :checkhealth stet', vim.log.levels.WARN)
    end)
  end
end

---@param handlers table<string, fun(params: table, connection: table): any>
---@param on_ready fun(connection: table) Called after each start, when the daemon knows none of our buffers.
function Connection.new(root, handlers, on_ready)
  local self = { root = root, handlers = handlers, on_ready = on_ready, retry_ms = FIRST_RETRY_MS, unreviewed = {} }
  return setmetatable(self, Connection)
end

function Connection:start()
  if self.rpc then
    return
  end
  local program = vim.fn.exepath(options.cmd[1])
  local ok, rpc = false, ('%s is not on the PATH'):format(options.cmd[1])
  if program ~= '' then
    ok, rpc = pcall(self.spawn, self, { program, unpack(options.cmd, 2) })
  end
  if ok then
    self.rpc, self.started = rpc, vim.uv.now()
    return self:initialize(rpc)
  end
  self.problem = rpc
  Connection.warn(rpc)
end

function Connection:spawn(cmd)
  local rpc
  local function dispatch(method, params)
    -- The daemon has given up on whatever it asked over a connection that has ended.
    local handler = self.rpc == rpc and self.handlers[method]
    if handler then
      return handler(params, self)
    end
    return nil, vim.lsp.rpc.rpc_response_error(vim.lsp.protocol.ErrorCodes.MethodNotFound)
  end
  rpc = vim.lsp.rpc.start(cmd, {
    server_request = dispatch,
    notification = dispatch,
    on_error = function(_, err)
      self.problem = tostring(err)
    end,
    on_exit = vim.schedule_wrap(function(status)
      if self.rpc == rpc then
        self:ended(status)
      end
    end),
  }, { cwd = self.root })
  return rpc
end

function Connection:initialize(rpc)
  rpc.request('initialize', {
    processId = vim.uv.os_getpid(),
    clientInfo = { name = options.name },
    rootUri = vim.uri_from_fname(self.root),
    capabilities = { experimental = { stet = { partialHash = true, review = true } } },
  }, function(err, result)
    if err then
      self.problem = err.message
    elseif self.rpc == rpc then
      self.ready, self.problem = true, nil
      -- The next daemon waits only briefly for this editor.
      self.retry_ms = math.min(self.retry_ms, BRIEF_RETRY_MS)
      self.daemon_root = result.capabilities.experimental.stet.root
      rpc.notify('initialized', vim.empty_dict())
      self.on_ready(self)
    end
  end)
end

function Connection:ended(status)
  self:stop()
  self.problem = self.problem or ('%s ended with status %d'):format(table.concat(options.cmd, ' '), status)
  if vim.uv.now() - self.started > STEADY_MS then
    self.retry_ms = FIRST_RETRY_MS
  end
  self.retry = vim.defer_fn(function()
    self:start()
  end, self.retry_ms)
  self.retry_ms = math.min(self.retry_ms * 2, LAST_RETRY_MS)
end

function Connection:stop()
  local rpc, waiting = self.rpc, self.waiting or {}
  self.rpc, self.ready, self.waiting = nil, false, nil
  if self.retry and not self.retry:is_closing() then
    self.retry:close()
  end
  if rpc then
    rpc.terminate()
  end
  for callback in pairs(waiting) do
    callback({ message = 'The daemon went away before it answered.' })
  end
end

function Connection:notify(method, params)
  if self.ready then
    self.rpc.notify(method, params)
  end
end

---@param callback fun(err: table?, result: any) Called once, even if the daemon goes away.
function Connection:request(method, params, callback)
  self.waiting = self.waiting or {}
  local waiting = self.waiting
  waiting[callback] = true
  self.rpc.request(method, params, function(err, result)
    if self.waiting == waiting then
      waiting[callback] = nil
      callback(err, result)
    end
  end)
end

return Connection
