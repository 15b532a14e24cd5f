-- Questions to the person and requests to the daemon, for commands that run as coroutines.
-- Waiting never blocks Neovim, which must answer the daemon meanwhile. A refusal or a cancel ends the command.
local M = {}

-- An answer's budget is meant for a model's context. An editor wants all of it.
M.PLENTY = 1000000000

local function await(start)
  local thread = coroutine.running()
  start(vim.schedule_wrap(function(value)
    if value ~= nil then
      assert(coroutine.resume(thread, value))
    end
  end))
  return coroutine.yield()
end

local function open_split(content, filetype, title)
  local lines = vim.split(content, '\n', { trimempty = true })
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].filetype, vim.bo[buf].bufhidden, vim.bo[buf].modifiable = filetype, 'wipe', false
  local height = math.min(#lines + 2, math.floor(vim.o.lines / 2))
  local window = vim.api.nvim_open_win(buf, true, { split = 'below', win = -1, height = height })
  vim.wo[window][0].winbar = title
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buf, nowait = true })
  return buf
end

--- A long message would end in a hit-enter prompt, and agents would wait until it was answered.
function M.say(message, level)
  if message:find('\n') or vim.fn.strdisplaywidth(message) + 6 > vim.v.echospace then
    open_split(message, '', 'stet: q closes')
  else
    vim.cmd.redraw()
    vim.notify('stet: ' .. message, level)
  end
end

--- For what the person did not ask about: it takes one line, and never the cursor.
function M.mention(message, level)
  local line = 'stet: ' .. vim.trim(message):gsub('%c', ' ')
  while vim.fn.strdisplaywidth(line) >= math.max(vim.v.echospace, 20) do
    line = vim.fn.strcharpart(line, 0, math.min(vim.fn.strchars(line) - 2, vim.o.columns)) .. '…'
  end
  if vim.fn.getcmdtype() ~= '' then
    vim.api.nvim_create_autocmd('CmdlineLeave', { once = true, callback = vim.schedule_wrap(function()
      M.mention(message, level)
    end) })
  else
    vim.cmd.redraw()
    vim.notify(line, level)
  end
end

function M.report(verb, result)
  local count = #result.documents
  M.say(('%s %s.'):format(verb, count == 1 and result.documents[1].path or count .. ' files'))
end

function M.request(connection, method, params)
  return await(function(resume)
    local function answered(err, result)
      if err then
        return M.say(err.message, vim.log.levels.WARN)
      end
      resume(result)
    end
    if not connection.ready then
      return answered({ message = 'Not connected. See :checkhealth stet' })
    end
    connection:request(method, params, answered)
  end)
end

function M.pick(prompt, items, format)
  return await(function(resume)
    vim.ui.select(items, { prompt = prompt, format_item = format }, resume)
  end)
end

function M.input(prompt, default)
  return await(function(resume)
    vim.ui.input({ prompt = prompt, default = default }, resume)
  end)
end

--- Completion that types the wildcard.
function M.ellipsis(typed)
  return { typed .. '…' }
end

--- `on_change` gets the text as it is typed: on the command line, or in the window of another `vim.ui.input`.
function M.input_pattern(prompt, on_change, on_close)
  local origin = vim.api.nvim_get_current_buf()
  local listener = vim.api.nvim_create_autocmd({ 'CmdlineChanged', 'TextChangedI' }, {
    callback = function(event)
      if event.event == 'CmdlineChanged' then
        on_change(vim.fn.getcmdline())
      elseif event.buf ~= origin then
        local lead = vim.bo[event.buf].buftype == 'prompt' and vim.fn.prompt_getprompt(event.buf) or ''
        on_change(vim.api.nvim_get_current_line():sub(#lead + 1))
      end
    end,
  })
  return await(function(resume)
    local completion = "customlist,v:lua.require'stet.dialog'.ellipsis"
    vim.ui.input({ prompt = prompt .. ' (Tab types …): ', completion = completion }, function(typed)
      pcall(vim.api.nvim_del_autocmd, listener)
      on_close()
      resume(typed)
    end)
  end)
end

--- Shows a difference, and gives the one of `keys` that is pressed. It does not return if the person cancels.
function M.choose(diff, title, keys)
  return await(function(resume)
    local buf = open_split(diff, 'diff', 'stet: ' .. title)
    for _, key in ipairs(keys) do
      vim.keymap.set('n', key, function()
        vim.cmd.close()
        resume(key)
      end, { buffer = buf, nowait = true })
    end
  end)
end

function M.confirm(diff)
  M.choose(diff, 'Enter applies, q cancels', { '<CR>' })
end

return M
