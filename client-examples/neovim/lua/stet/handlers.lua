-- What the daemon asks of the editor. No handler yields, so no key falls between a check and a save.
local buffers = require('stet.buffers')
local context = require('stet.context')
local dialog = require('stet.dialog')
local events = require('stet.events')
local files = require('stet.files')
local highlight = require('stet.highlight')
local modes = require('stet.modes')
local options = require('stet.options')
local review = require('stet.review')
local sync = require('stet.sync')
local text = require('stet.text')

local diagnostics = vim.api.nvim_create_namespace('stet.diagnostics')

local ENDINGS = { unix = '\n', dos = '\r\n', mac = '\r' }

local M = {}

local function now()
  local seconds, microseconds = vim.uv.gettimeofday()
  return seconds * 1000 + math.floor(microseconds / 1000)
end

local function is_read_only(buf)
  return vim.bo[buf].readonly or not vim.bo[buf].modifiable
end

--- Gives the buffer as it is after any reload, which may have attached it afresh.
local function caught_up(uri)
  local buffer = buffers.find(uri)
  if buffer and not modes.is_busy(buffer.buf) then
    buffers.catch_up(buffer)
  end
  return buffers.find(uri)
end

M['stet/flush'] = function(params)
  local documents = {}
  for _, uri in ipairs(params.uris) do
    local buffer = caught_up(uri)
    if buffer then
      sync.send(buffer)
      buffer.flushed = buffers.stamp(buffer.path)
      documents[#documents + 1] = {
        uri = uri,
        modified = vim.bo[buffer.buf].modified,
        readOnly = is_read_only(buffer.buf),
        diskChanged = buffer.flushed ~= buffer.stamp,
        ending = ENDINGS[vim.bo[buffer.buf].fileformat],
      }
    end
  end
  return { now = now(), save = options.save, documents = documents }
end

local function holds_planned_text(buffer, document)
  local is_current = sync.is_current(buffer)
  if document.version and not (is_current and document.version == buffer.version) then
    return false
  end
  local is_same = vim.fn.sha256(text.of(buffer.buf, unpack(document.lines or {}))) == document.hash
  if not is_same and is_current then
    -- The daemon's copy may have drifted.
    sync.forget(buffer)
  end
  return is_same
end

local function objection(buffer, document)
  if not buffer then
    return 'mismatch'
  elseif modes.is_busy(buffer.buf) then
    return 'busy'
  end
  -- This may run the person's hooks, so it comes before the text is checked.
  modes.end_completion(buffer.buf)
  if not holds_planned_text(buffer, document) then
    return 'mismatch'
  elseif is_read_only(buffer.buf) then
    return 'read-only'
  elseif buffers.stamp(buffer.path) ~= buffer.flushed then
    return 'disk-changed'
  end
  for _, edit in ipairs(document.edits) do
    if not text.is_encodable(buffer.buf, edit.newText) then
      return 'unencodable'
    end
  end
end

--- With 'edit' the daemon writes the file itself. That of 0.1.0 asks for a save instead, and gets 'if-clean'.
local function is_saved_by_edit(buf)
  return options.save == 'always' or (options.save ~= 'never' and not vim.bo[buf].modified)
end

M['stet/apply'] = function(params)
  if now() > params.expires then
    return { applied = false, reason = 'expired' }
  end
  for _, document in ipairs(params.documents) do
    local reason = objection(buffers.find(document.uri), document)
    if reason then
      return { applied = false, reason = reason }
    end
  end
  local result = { applied = true, saved = true }
  for _, document in ipairs(params.documents) do
    local buffer = buffers.find(document.uri)
    local buf = buffer.buf
    local saving = params.save and is_saved_by_edit(buf)
    local rows = modes.around(buf, function()
      return text.edit(buf, document.edits)
    end)
    highlight.show(buf, rows, params.author, params.label)
    local problem = saving and files.save(buffer) or nil
    sync.send(buffer)
    result.saved = result.saved and saving and not problem
    result.message = result.message or problem
  end
  return result
end

M['stet/didWrite'] = function(params)
  for _, written in ipairs(params.documents) do
    local buffer = buffers.find(written.uri)
    if buffer then
      files.adopt(buffer, written)
    end
  end
  return vim.NIL
end

M['stet/context'] = function(_, connection)
  return context.of(connection)
end

M['stet/didEdit'] = events.edited

M['stet/unreviewed'] = function(params, connection)
  review.update(connection, params.files)
end

M['window/showMessage'] = function(params)
  dialog.mention(params.message, vim.log.levels.WARN)
end

function M.connected(connection)
  connection:request('stet/review', vim.empty_dict(), function(_, result)
    if result then
      review.update(connection, result.files, true)
    end
  end)
end

M['stet/reload'] = function(params)
  for _, uri in ipairs(params.uris) do
    local stale = buffers.find(uri)
    local before = stale and text.of(stale.buf)
    local buffer = caught_up(uri)
    if buffer then
      highlight.show(buffer.buf, highlight.differing(before, text.of(buffer.buf)), params.author)
    end
  end
end

M['textDocument/publishDiagnostics'] = function(params)
  local buffer = buffers.find(params.uri)
  if not buffer then
    return
  end
  -- A language server reports the same errors, and better.
  local found = #vim.lsp.get_clients({ bufnr = buffer.buf }) == 0 and params.diagnostics or {}
  vim.diagnostic.set(diagnostics, buffer.buf, vim.tbl_map(function(diagnostic)
    local start = diagnostic.range.start
    return { lnum = start.line, col = text.byte_column(buffer.buf, start), message = diagnostic.message, source = 'stet' }
  end, found))
end

return M
