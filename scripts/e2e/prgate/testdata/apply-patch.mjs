// Stands in for the apply_patch of later DSH releases. It only adds files, which shows whether a call got through.
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'

export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register({
    name: 'apply_patch',
    description: 'Apply a patch.',
    parameters: { type: 'object', required: ['input'], properties: { input: { type: 'string' } } },
    output: { schema: {}, render: (_args, text) => [{ type: 'text', text }] },
    async execute({ input }, exec) {
      for (const [, path, lines] of input.matchAll(/^\*\*\* Add File: (.+)\n((?:\+.*\n)*)/gm)) {
        writeFileSync(resolve(exec.agent.session.header.cwd, path), lines.replace(/^\+/gm, ''))
      }
      return 'Patched.'
    },
  })
}
