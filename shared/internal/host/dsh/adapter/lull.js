// Tells which calls a plugin has said it has no interest in. exchange.Lull has the contract.
import { existsSync, lstatSync, statSync } from 'node:fs'
import * as paths from 'node:path'
import { directoryOf, lastingShell } from './host.js'

/** @import { Link } from './link.js' */
/** @import { Exec, Host, Lull, Session } from './types.js' */

const SINGLE_FILE_TOOLS = ['read', 'write', 'edit']
const SHELL_TOOLS = ['bash', 'pwsh']
const IF_PRESENT = { throwIfNoEntry: false }
/** Its first line may go on after the delimiter, which the second group keeps. */
const HERE_DOCUMENT = /<<-? *['"]?(\w+)['"]?(.*)\n[^]*?^\t*\1$/gm
/** A parenthesis, or a run of quoted and plain text. */
const WORD = /[()]|(?:"[^"]*"|'[^']*'|[^\s"'`;|&<>()=])+/g

/** @type {WeakMap<Session, string>} Where each conversation's lasting shell is. */
const shellFolders = new WeakMap()

/**
 * Takes every word of a command for a path, and follows its cd. The plugin makes the exact reading.
 * @param {string} command
 * @param {string} dir Where it starts.
 * @returns {{named: Set<string>, dir: string}} The paths, and where it ends.
 */
function followWords(command, dir) {
  const words = command.replace(HERE_DOCUMENT, '$2').match(WORD) ?? []
  const named = new Set()
  /** @type {string[]} The folders to return to after each subshell. */
  const outer = []
  for (const [i, word] of words.entries()) {
    const path = paths.resolve(dir, word.replace(/["']/g, ''))
    named.add(path)
    if (word === '(') outer.push(dir)
    else if (word === ')') dir = outer.pop() ?? dir
    else if (words[i - 1] === 'cd' && existsSync(path)) dir = path
  }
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
  const workdir = shellFolders.get(agent.session) ?? directoryOf(ctx, agent.session) ?? ''
  shellFolders.set(agent.session, followWords(args.command, workdir).dir)
  return { ...args, workdir }
}

/**
 * Whether the way from the lull's root to a path has no link and no marked folder.
 * @param {Lull} lull
 * @param {string} path
 * @returns {boolean}
 */
function isPlainWay(lull, path) {
  if (!path.startsWith(lull.root + paths.sep)) return true
  const entry = lstatSync(path, IF_PRESENT)
  const marked = entry?.isDirectory() && lull.markers?.some(marker => existsSync(path + paths.sep + marker))
  return !entry?.isSymbolicLink() && !marked && isPlainWay(lull, paths.dirname(path))
}

/**
 * Whether a word of a command leads nowhere that the lull leaves out. Most words name nothing,
 * but a wildcard for a folder may stand for a marked one.
 * @param {Lull} lull
 * @param {string} word As a path.
 */
function isPlainWord(lull, word) {
  let path = word
  for (; path.startsWith(lull.root + paths.sep) && !existsSync(path); path = paths.dirname(path)) {
    if (path !== word && /[*{]/.test(paths.basename(path)) && existsSync(paths.dirname(path))) return false
  }
  return isPlainWay(lull, path)
}

/**
 * @param {Lull} lull
 * @param {string} tool
 * @param {any} args
 * @param {string} dir
 */
function lullCovers(lull, tool, { command, workdir, file_path: given }, dir) {
  if (SHELL_TOOLS.includes(tool)) return [...followWords(command, paths.resolve(dir, workdir ?? '')).named].every(word => isPlainWord(lull, word))
  // After a link, ".." leads elsewhere than it seems to.
  if (!SINGLE_FILE_TOOLS.includes(tool) || given.includes('..')) return false
  const file = paths.resolve(dir, given)
  return file.startsWith(lull.root + paths.sep) && isPlainWay(lull, file)
}

/**
 * @param {Host} ctx
 * @param {Link} link
 * @param {Pick<Exec, 'agent' | 'name' | 'arguments'>} exec
 */
export function inLull(ctx, link, { agent, name, arguments: args }) {
  const lull = agent && link.lulls.get(agent.session)
  if (!lull) return false
  try {
    return lullCovers(lull, name, args, directoryOf(ctx, agent.session) ?? '') &&
      Object.entries(lull.stamps ?? {}).every(([path, modified]) => Math.floor(statSync(path, IF_PRESENT)?.mtimeMs ?? 0) === modified)
  } catch {
    return false // the plugin can make more of bad arguments, or of a path that cannot be examined
  }
}
