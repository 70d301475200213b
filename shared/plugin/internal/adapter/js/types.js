// The protocol's messages, and the parts of DSH that the adapter touches.

/**
 * @typedef {object} Manifest The "dshPlugin" member of the bundle's package.json.
 * @property {string} name
 * @property {string} binary Relative to the bundle.
 * @property {string} row
 * @property {{before?: string[]}} failClosed Per hook, the tools to deny while there is no description.
 *
 * @typedef {{name: string, description: string, parameters: object, readOnly?: boolean}} ToolDefinition
 * @typedef {{protocol: number, tools?: ToolDefinition[], guard?: {tools: string[]}, skills?: boolean}} Description
 * @typedef {{name: string, description: string, content?: string}} Skill
 * @typedef {{reads?: string[], writes?: string[], text?: string}} Effects
 * @typedef {{deny: string[], ask: string[]}} Checked
 * @typedef {{decision: string, reason?: string, advice?: string, memo?: unknown}} Verdict
 */

/**
 * @typedef {object} Agent
 * @property {{header: {id: string, cwd?: string, origin?: string}}} session
 * @property {(message: object) => void} [inject]
 *
 * @typedef {object} Exec One tool call.
 * @property {string} name
 * @property {string} callId
 * @property {unknown} arguments
 * @property {AbortSignal} signal
 * @property {Agent} [agent]
 * @property {unknown} [parent] Set on a call from a run_code program.
 *
 * @typedef {{kind: string, reason?: string, additionalContexts?: object[]}} Decision
 *
 * @typedef {object} Host The Cordis context.
 * @property {(service: string) => any} get
 * @property {(event: string, listener: (...args: any[]) => unknown, options?: {prepend: boolean}) => void} on
 * @property {(event: string, ...args: unknown[]) => Promise<unknown>} parallel
 * @property {(services: string[], use: (scope: Host) => void) => void} inject
 * @property {(setUp: () => () => unknown) => void} effect
 * @property {{register(tool: object): unknown, guard(check: (exec: Exec) => string | undefined): unknown}} tools
 */

export {}
