-- `:Stet locate`, `replace`, `uses` and `rename`.
local dialog = require('stet.dialog')
local live = require('stet.live')

local PLENTY = dialog.PLENTY

local M = {}

local function request(buffer, method, params)
  return dialog.request(buffer.connection, 'stet/' .. method, params)
end

local function with(fields, more)
  return vim.tbl_extend('force', fields, more)
end

--- This buffer, or the lines of it that the command was given.
local function scope_of(call)
  local scope = { uri = call.buffer.uri }
  if call.lines then
    scope.within = { lines = call.lines }
    scope.version = request(call.buffer, 'read', { uri = scope.uri, budget = 1 }).version
  end
  return scope
end

--- Asks for a pattern or a replacement. `preview_of` gives the target or the edit to show for what is typed so far.
local function input_live(buffer, prompt, preview_of)
  local preview = live.new(buffer)
  preview.show(preview_of(''))
  return dialog.input_pattern(prompt, function(typed)
    preview.show(preview_of(typed))
  end, preview.close)
end

local function input_pattern(call, scope)
  return call.argument or input_live(call.buffer, 'Pattern', function(typed)
    return with(scope, { pattern = typed })
  end)
end

local function locate(buffer, target)
  local params = with(target, { limit = PLENTY, budget = PLENTY })
  params.version = nil
  return request(buffer, 'locate', params)
end

local function list(buffer, title, found)
  if #found.matches == 0 then
    return dialog.say(table.concat({ 'Nothing matches.', unpack(found.notes or {}) }, '\n'))
  end
  local locations = vim.tbl_map(function(match)
    return { uri = vim.uri_from_fname(vim.fs.joinpath(buffer.connection.daemon_root, match.path)), range = match.range }
  end, found.matches)
  vim.fn.setqflist({}, ' ', {
    title = ('stet: %s%s'):format(title, found.omitted and ' (not all matches)' or ''),
    items = vim.lsp.util.locations_to_items(locations, 'utf-16'),
  })
  vim.cmd('botright copen')
end

function M.locate(call)
  local scope = scope_of(call)
  local pattern = input_pattern(call, scope)
  list(call.buffer, pattern, locate(call.buffer, with(call.lines and scope or { glob = '**' }, { pattern = pattern })))
end

local function preview(buffer, edits)
  local result = request(buffer, 'edit', { edits = edits, dryRun = true, budget = PLENTY })
  local notes = {}
  for _, document in ipairs(result.documents) do
    vim.list_extend(notes, document.notes)
  end
  return result, table.concat({ result.diff or '', unpack(notes) }, '\n')
end

--- Shows each match by itself, and gives an edit for each that is accepted.
local function choose_matches(buffer, edit)
  local matches = locate(buffer, { uri = edit.uri, glob = edit.glob, within = edit.within, pattern = edit.pattern }).matches
  local accepted, counts, answer = {}, {}, nil
  for i, match in ipairs(matches) do
    counts[match.path] = (counts[match.path] or 0) + 1
    local one = { path = match.path, version = match.version, occurrence = counts[match.path] }
    one.within, one.pattern, one.newText = edit.within, edit.pattern, edit.newText
    if answer ~= 'a' then
      local title = ('match %d of %d: y takes it, n skips it, a takes the rest, d is done, q cancels'):format(i, #matches)
      answer = dialog.choose(select(2, preview(buffer, { one })), title, { 'y', 'n', 'a', 'd' })
    end
    if answer == 'd' then
      break
    end
    accepted[#accepted + 1] = answer ~= 'n' and one or nil
  end
  return accepted
end

local function apply_after_preview(buffer, edit, label)
  local result, shown = preview(buffer, { edit })
  if (result.diff or '') == '' then
    return dialog.say('That would change nothing.')
  end
  local edits = { edit }
  if not edit.pattern then
    dialog.confirm(shown)
  elseif dialog.choose(shown, 'Enter applies, c confirms each match, q cancels', { '<CR>', 'c' }) == 'c' then
    edits = choose_matches(buffer, edit)
  end
  if #edits == 0 then
    return dialog.say('Nothing was changed.')
  end
  -- With the versions that were previewed, text written since is refused and not replaced unseen.
  local seen = {}
  for _, document in ipairs(result.documents) do
    seen[document.path] = document.previousVersion
  end
  dialog.report('Changed', request(buffer, 'edit', { edits = edits, seen = seen, label = vim.fn.strcharpart(label, 0, 200) }))
end

function M.replace(call)
  local scope = scope_of(call)
  local edit = { pattern = input_pattern(call, scope), all = true }
  edit.newText = input_live(call.buffer, 'Replace with', function(typed)
    return with(scope, typed == '' and { pattern = edit.pattern } or with(edit, { newText = typed }))
  end)
  local everywhere = call.everywhere and not call.lines
  apply_after_preview(call.buffer, with(everywhere and { glob = '**' } or scope, edit), 'replace ' .. edit.pattern)
end

function M.uses(call)
  local name = call.argument or vim.fn.expand('<cword>')
  list(call.buffer, 'uses of ' .. name, locate(call.buffer, { uses = name }))
end

--- The declaration of a name: this file's if it has one, and else the workspace's.
local function declaration_of(buffer, name)
  local all = vim.tbl_filter(function(match)
    return match.role == 'declaration'
  end, locate(buffer, { uses = name }).matches)
  local here = vim.tbl_filter(function(match)
    return vim.fs.joinpath(buffer.connection.daemon_root, match.path) == (vim.uv.fs_realpath(buffer.path) or buffer.path)
  end, all)
  local found = #here > 0 and here or all
  if #found <= 1 then
    return found[1]
  end
  return dialog.pick('Which declaration?', found, function(match)
    return ('%s:%d  %s'):format(match.path, match.lines[1], match.enclosing or name)
  end)
end

function M.rename(call)
  local name = vim.fn.expand('<cword>')
  local declaration = declaration_of(call.buffer, name)
  if not declaration then
    return dialog.say(('No declaration of %s was found.'):format(name), vim.log.levels.WARN)
  end
  local new_name = call.argument or dialog.input('New name: ', name)
  local symbol = declaration.enclosing or name
  -- The preview is where the person checks the uses that are not certain.
  local edit = { path = declaration.path, symbol = vim.endswith(symbol, name) and symbol or name, rename = new_name, all = true }
  apply_after_preview(call.buffer, edit, ('rename %s to %s'):format(name, new_name))
end

return M
