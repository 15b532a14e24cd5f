-- `:checkhealth stet`
local buffers = require('stet.buffers')
local options = require('stet.options')

local M = {}

local function check_connection(root, connection)
  local status
  if connection.ready then
    connection:request('stet/status', vim.empty_dict(), function(_, result)
      status = result
    end)
    vim.wait(3000, function()
      return status ~= nil
    end)
  end
  if not status then
    local problem = connection.problem or 'the daemon does not answer'
    return vim.health.error(('%s: %s'):format(root, problem), 'Run `stet status` there, then :Stet restart.')
  end
  vim.health.ok(('%s: daemon %d, shared buffers: %d, clients: %s'):format(
    status.root,
    status.pid,
    #buffers.of(connection),
    table.concat(status.clientNames, ', ')
  ))
end

function M.check()
  vim.health.start('stet')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('stet needs Neovim 0.11 or later.')
  end
  if vim.fn.executable(options.cmd[1]) == 1 then
    vim.health.ok('Command: ' .. vim.fn.exepath(options.cmd[1]))
  else
    vim.health.error(options.cmd[1] .. ' is not on the PATH.', 'Install the stet-lsp package, or set the cmd option.')
  end
  if vim.fn.exists(':Stet') ~= 2 then
    return vim.health.error('The plugin is not set up.', "Call require('stet').setup().")
  end
  vim.health.info('The save option: ' .. options.save)
  if next(buffers.connections) == nil then
    vim.health.info('No file is open, so no daemon is connected.')
  end
  for root, connection in vim.spairs(buffers.connections) do
    check_connection(root, connection)
  end
end

return M
