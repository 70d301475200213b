// Tells which calls a plugin has said it has no interest in. exchange.Lull has the contract.
import { existsSync, lstatSync, statSync } from 'node:fs'
import * as paths from 'node:path'
import { directoryOf, lastingShell } from './host.js'

/** @import { Link } from './link.js' */
/** @import { Exec, Host } from './types.js' */

const SINGLE_FILE_TOOLS = ['read', 'write', 'edit']
const IF_PRESENT = { throwIfNoEntry: false }
const HERE_DOCUMENT = /<<-? *['"]?(\w+)['"]?(.*)\n[^]*?^\t*\1$/gm
const WORD = /[()]|(?:"[^"]*"|'[^']*'|[^\s"'`;|&<>()=])+/g

/** @type {WeakMap<object, string>} Where each conversation's lasting shell is. */
const folders = new WeakMap()

/**
 * Takes every word of a command for a path, and follows its cd. This is a rough reading; the plugin makes the exact one.
 * @param {string} command
 * @param {string} dir
 */
function follow(command, dir) {
  const words = command.replace(HERE_DOCUMENT, '$2').match(WORD) ?? [], outer = /** @type {string[]} */ ([])
  const named = words.map((word, i) => {
    const path = paths.resolve(dir, word.replace(/["']/g, ''))
    if (word === '(') outer.push(dir)
    else if (word === ')') dir = outer.pop() ?? dir
    else if (words[i - 1] === 'cd' && existsSync(path)) dir = path
    return path
  })
  return { named, dir }
}

/**
 * Returns the arguments of a call that has ended. A command of a lasting shell gets the folder where it began as workdir.
 * @param {Host} ctx
 * @param {Exec} exec
 */
export function withFolder(ctx, exec) {
  const { agent, arguments: args } = /** @type {Exec & {arguments: any}} */ (exec)
  if (!agent || typeof args?.command !== 'string' || !lastingShell(ctx, exec)) return args
  const workdir = folders.get(agent.session) ?? directoryOf(ctx, agent.session) ?? ''
  folders.set(agent.session, follow(args.command, workdir).dir)
  return { ...args, workdir }
}

/**
 * @param {Host} ctx
 * @param {Link} link
 * @param {Pick<Exec, 'agent' | 'name' | 'arguments'>} exec
 */
export function inLull(ctx, link, { agent, name, arguments: args }) {
  const lull = agent && link.lulls.get(agent.session)
  const shell = name === 'bash' || name === 'pwsh'
  const { [shell ? 'command' : 'file_path']: given, workdir } = /** @type {any} */ (args) ?? {}
  // After a link, ".." leads elsewhere than it seems to.
  if (!lull || typeof given !== 'string' || !shell && (!SINGLE_FILE_TOOLS.includes(name) || given.includes('..'))) return false
  const { root, markers = [], stamps = {} } = lull
  try {
    const dir = directoryOf(ctx, agent.session) ?? ''
    for (const file of new Set(shell ? follow(given, paths.resolve(dir, workdir ?? '')).named : [paths.resolve(dir, given)])) {
      if (!shell && !file.startsWith(root + paths.sep)) return false
      for (let path = file; path.startsWith(root + paths.sep); path = paths.dirname(path)) {
        if (shell && !existsSync(path)) { // most words name nothing, but a wildcard may stand for a marked folder
          if (path !== file && /[*{]/.test(paths.basename(path)) && existsSync(paths.dirname(path))) return false
        } else if (lstatSync(path, IF_PRESENT)?.isSymbolicLink() || (shell || path !== file) && markers.some(marker => existsSync(path + paths.sep + marker))) return false
      }
    }
    return Object.entries(stamps).every(([path, modified]) => Math.floor(statSync(path, IF_PRESENT)?.mtimeMs ?? 0) === modified)
  } catch {
    return false // the plugin can make more of a path that cannot be examined
  }
}
