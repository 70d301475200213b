// Tells the plugin of a conversation's steps and ends, and gives its messages to the model.
import { messageOf } from './child.js'
import { isSubagent, message, takesMessages, withMessages } from './host.js'
import { inLull, withFolder } from './lull.js'

/** @import { Link } from './link.js' */
/** @import { Agent, ContextOf, Exec, Host, Lull, Manifest, Session, StepDecision } from './types.js' */

/**
 * @param {Host} ctx
 * @param {Manifest} manifest
 * @param {Link} link
 * @param {ContextOf} contextOf
 */
export function relayWatch(ctx, manifest, link, contextOf) {
  const { events = [], watch } = link.description ?? {}
  /** @type {(agent: Agent, event: string, more?: object) => Promise<{text?: string, lull?: Lull}>} */
  const tell = async (agent, event, more) => link.hook('dsh/event', { context: contextOf({ agent }), event, ...more })

  if (events.includes('step')) {
    /** @type {WeakMap<Session, {agent?: Agent, calls: object[], compacted?: boolean}>} What the plugin has not been told. */
    const news = new WeakMap()
    /** @type {WeakMap<Session, Promise<string | undefined>[]>} Its answers, which wait for the next step. */
    const answers = new WeakMap()
    const newsOf = (/** @type {Session} */ session) => {
      const known = news.get(session) ?? { calls: [] }
      news.set(session, known)
      return known
    }
    const send = (/** @type {Agent} */ agent, first = false) => {
      const { calls, compacted } = newsOf(agent.session)
      news.delete(agent.session)
      // After a compaction the plugin starts afresh, and would repeat an earlier answer.
      const earlier = compacted ? [] : answers.get(agent.session) ?? []
      link.lulls.delete(agent.session)
      const answer = tell(agent, 'step', { first, calls, compacted }).then(({ text, lull }) => {
        if (answers.get(agent.session)?.at(-1) === answer) link.lulls.set(agent.session, lull)
        return text
      }, () => undefined)
      answers.set(agent.session, [...earlier, answer])
    }
    ctx.on('tools/result', (/** @type {Exec} */ exec, result) => {
      const { agent, name } = exec
      if (!agent || result.isError || !watch?.tools.includes(name)) return
      const args = withFolder(ctx, exec)
      if (inLull(ctx, link, { agent, name, arguments: args })) return
      Object.assign(newsOf(agent.session), { agent }).calls.push({ tool: name, arguments: args })
    })
    ctx.on('session/event', (session, event) => {
      if (event.type === 'compaction/end' && !event.data?.error) newsOf(session).compacted = true
      // Early, so that the plugin works while DSH puts its prompt together.
      const agent = event.type === 'step/end' && news.get(session)?.agent
      if (agent) send(agent)
    })
    ctx.on('agent/pre-step', async ({ agent, step }, /** @type {() => Promise<StepDecision>} */ next) => {
      const decision = await next() // compaction happens in there
      if (!takesMessages(decision, step)) return decision
      if (step === 1 || news.has(agent.session)) {
        await Promise.all(answers.get(agent.session) ?? [])
        send(agent, step === 1)
      }
      const texts = await Promise.all(answers.get(agent.session) ?? [])
      answers.delete(agent.session)
      return withMessages(decision, texts.flatMap(text => text ? [message(manifest.name, text)] : []))
    })
  }

  if (events.includes('turnEnd')) {
    /** @type {WeakMap<Agent, number>} The last turn that was made to go on. */
    const steered = new WeakMap()
    ctx.on('agent/turn-stopping', async ({ agent, turn }) => {
      if (isSubagent(agent)) return // another step would replace the answer that its parent gets
      const text = await tell(agent, 'turnEnd').then(answer => answer.text)
        .catch(error => `${manifest.name} could not finish its work on this turn: ${messageOf(error)}. Tell the person.`)
      if (!text || steered.get(agent) === turn) return
      steered.set(agent, turn)
      agent.steer(message(manifest.name, text))
    })
  }

  if (events.includes('end')) ctx.on('agent/disposed', ({ agent }) => { tell(agent, 'end').catch(() => {}) })
}
