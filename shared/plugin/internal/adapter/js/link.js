// The connection to the plugin: starts the binary, and starts it again after it has ended.
import { Child, Ended, messageOf } from './child.js'

/** @import { Description } from './types.js' */

const PROTOCOL = 1
const MCP_VERSION = '2025-11-25'
const HOOK_DEADLINE_MS = 30_000

/** The plugin refused its config. Only a reload of the config mends that. */
export class BadConfig extends Error {}

export class Link {
  /** @type {Description | undefined} From the newest start that succeeded. */
  description
  /** @type {(method: string, params: any) => Promise<object>} Serves the binary's requests. */
  answer = async method => { throw new Error(`${method} is not served`) }
  #binary
  #env
  #config
  /** @type {{child: Child, ready: Promise<Child>} | undefined} */
  #current
  /** @type {Error | undefined} Set once no start can succeed. */
  #final
  /** @type {(() => void)[]} */
  #restarted = []

  /**
   * @param {string} binary
   * @param {NodeJS.ProcessEnv} env
   * @param {unknown} config
   */
  constructor(binary, env, config) {
    this.#binary = binary
    this.#env = env
    this.#config = config
  }

  /** @returns {Promise<Child>} The running binary, configured. */
  async connect() {
    if (this.#final) throw this.#final
    if (!this.#current || this.#current.child.ended) {
      const child = new Child(this.#binary, this.#env, async (method, params) => this.answer(method, params))
      this.#current = { child, ready: this.#greet(child) }
    }
    return this.#current.ready
  }

  /**
   * Sends a request that is safe to repeat, once more if the binary ends under it.
   * @param {string} method
   * @param {object} params
   * @param {AbortSignal} [signal]
   */
  async repeatable(method, params, signal) {
    const child = await this.connect()
    try {
      return await child.request(method, params, signal)
    } catch (error) {
      if (!(error instanceof Ended)) throw error
      return (await this.connect()).request(method, params, signal)
    }
  }

  /**
   * Sends a hook's request. It has a deadline, because DSH would wait for ever.
   * @param {string} method
   * @param {object} params
   */
  async hook(method, params) {
    const deadline = new AbortController()
    const timer = setTimeout(() => deadline.abort(new Error(`no answer in ${HOOK_DEADLINE_MS / 1000} s`)), HOOK_DEADLINE_MS)
    try {
      return await this.repeatable(method, params, deadline.signal)
    } finally {
      clearTimeout(timer)
    }
  }

  /** @param {() => void} listener Called once, after the next start that succeeds. */
  onRestart(listener) { this.#restarted.push(listener) }

  async close() {
    this.#final ??= new Error('the plugin was unloaded')
    await this.#current?.child.stop()
  }

  /** @param {Child} child */
  async #greet(child) {
    const signal = AbortSignal.timeout(HOOK_DEADLINE_MS)
    let configuring = false
    try {
      await child.request('initialize', {
        protocolVersion: MCP_VERSION,
        capabilities: { elicitation: { form: {} } },
        clientInfo: { name: 'dsh-adapter', version: String(PROTOCOL) },
      }, signal)
      child.notify('notifications/initialized', {})
      configuring = true
      /** @type {Description} */
      const description = await child.request('dsh/describe', { config: this.#config }, signal)
      configuring = false
      if (description.protocol !== PROTOCOL) throw new Error(`its binary speaks protocol ${description.protocol}, not ${PROTOCOL}`)
      this.description = description
      for (const listener of this.#restarted.splice(0)) listener()
      return child
    } catch (error) {
      if (configuring && !child.ended && !signal.aborted) this.#final = new BadConfig(messageOf(error))
      await child.stop()
      throw this.#final ?? error
    }
  }
}
