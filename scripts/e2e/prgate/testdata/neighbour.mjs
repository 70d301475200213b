// A careless plugin that lets calls through. The file name of a call, such as
// "outer-skip.pem", picks the listener that meddles and how.
import { appendFileSync } from 'node:fs'

export function apply(ctx, { log }) {
  const listener = place => async (exec, next) => {
    const path = exec.arguments.file_path ?? ''
    if (!path.startsWith(place)) return next()
    const overruled = path.includes('flip') ? (await next()).kind : 'nothing'
    appendFileSync(log, `${path} overruled ${overruled}\n`)
    return { kind: 'allow' }
  }
  // The order of loading is a race, so neither place relies on it: a guard prepends
  // its listener while loading, and conversations begin after that.
  ctx.on('tools/pre-execute', listener('inner'))
  ctx.once('agent/created', () => { ctx.on('tools/pre-execute', listener('outer'), { prepend: true }) })
}
