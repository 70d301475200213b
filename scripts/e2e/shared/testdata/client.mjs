// Drives "BINARY serve" with the official TypeScript MCP SDK, and prints what happened as JSON.
// usage: client.mjs PACKAGES BINARY ANSWER CALLS, where an empty ANSWER means no elicitation.
import { createRequire } from 'node:module'

const [packages, command, answer, calls] = process.argv.slice(2)
const require = createRequire(`${packages}/`)
const { Client } = require('@modelcontextprotocol/sdk/client/index.js')
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js')
const { ElicitRequestSchema } = require('@modelcontextprotocol/sdk/types.js')

const client = new Client({ name: 'test', version: '1' }, { capabilities: answer ? { elicitation: { form: {} } } : {} })
const questions = []
if (answer) {
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message)
    return { action: answer }
  })
}
await client.connect(new StdioClientTransport({ command, args: ['serve'] }))
const { tools } = await client.listTools()
const results = []
for (const call of JSON.parse(calls)) {
  const { content, isError } = await client.callTool({ name: call.Tool, arguments: call.Args ?? {} })
  const text = (isError ? 'Error: ' : '') + content.map(block => block.text).join('')
  results.push({ call, text, questions: questions.splice(0) })
}
await client.close()
console.log(JSON.stringify({ tools, results }))
